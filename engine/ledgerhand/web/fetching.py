"""One file from the web, with no browser and no cookies."""

from email.message import Message
from urllib.parse import unquote, urlsplit

from ledgerhand.errors import LedgerhandError, Refused
from ledgerhand.job import Job
from ledgerhand.web.browser import LARGEST_DOWNLOAD, SECONDS, Download
from ledgerhand.web.guard import Approve, Guard, Request
from ledgerhand.web.sites import site_of

_MOST_REDIRECTS = 10


def fetch(url: str, approve: Approve, job: Job) -> Download:
    """The person has allowed this address. A redirect to another site asks."""
    import httpx2

    guard = Guard(approve, allowed={site_of(url)})

    def check(request: httpx2.Request) -> None:
        job.check_stop()
        guard.check(Request(str(request.url)))

    try:
        with (
            httpx2.Client(timeout=SECONDS, max_redirects=_MOST_REDIRECTS, event_hooks={"request": [check]}) as client,
            client.stream("GET", url, follow_redirects=True) as response,
        ):
            data = bytearray()
            for chunk in response.raise_for_status().iter_bytes():
                job.check_stop()
                data += chunk
                if len(data) > LARGEST_DOWNLOAD:
                    raise Refused(f"{url} is larger than {LARGEST_DOWNLOAD // 10**6} MB.")
    except httpx2.HTTPError as error:
        raise LedgerhandError(f"{url} could not be fetched: {str(error).splitlines()[0]}") from error
    header = Message()
    header["Content-Disposition"] = response.headers.get("content-disposition", "")
    return Download(
        header.get_filename() or unquote(urlsplit(str(response.url)).path.rpartition("/")[2]), url, bytes(data)
    )
