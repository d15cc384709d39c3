"""What the browser may request. Every request is put to this first: redirects, frames, pictures and scripts too."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote_plus, urlsplit

from ledgerhand.errors import Refused
from ledgerhand.ui import ApproveAction
from ledgerhand.web.sites import check_where_it_leads, site_of

Approve = Callable[[ApproveAction], None]  # It raises where the person declines.
LONGEST_SHOWN = 20_000  # characters; what cannot be shown is not sent


class Request(NamedTuple):
    url: str
    method: str = "GET"
    body: str = ""
    is_page: bool = True  # as against a part of one


@dataclass
class Guard:
    approve: Approve | None = None  # None between calls, when there is nobody to ask
    is_clicking: bool = False
    allowed: set[str] = field(default_factory=set)  # sites
    wanted: set[str] = field(default_factory=set)  # sites that a page asked for in vain
    declined: set[str] = field(default_factory=set)
    typed: set[str] = field(default_factory=set)  # by the model, into this page
    links: set[str] = field(default_factory=set)  # addresses that a page or the person has given
    _one_question: threading.Lock = field(default_factory=threading.Lock)

    def check_composed(self, url: str) -> None:
        """An address that the model wrote can carry data, as a form does."""
        site = site_of(url)
        if site in self.allowed and urlsplit(url).query and url not in self.links:
            self._ask(f"Send this to {site}", unquote_plus(url))
        self.check(Request(url))

    def check(self, request: Request) -> None:
        site = site_of(request.url)
        with self._one_question:
            is_new = site not in self.allowed
            if is_new and not request.is_page:
                self.wanted.add(site)
                raise Refused(f"{site} has not been allowed.")
            if is_new:
                self._ask(f"Visit {site}", unquote_plus(request.url))
                self.allowed.add(site)
            if self._sends_data(request):
                self._ask(
                    f"Send this to {site}",
                    unquote_plus(f"{request.url}\n\n{request.body.replace('&', chr(10))}").strip(),
                )
                self.typed = set() if request.is_page else self.typed
        check_where_it_leads(request.url)

    def ask_about_wanted(self) -> bool:
        """One question for all the other sites that a page needs. True where there are more now."""
        sites, self.wanted = self.wanted - self.declined - self.allowed, set()
        if sites:
            self.declined |= sites
            self._ask("Let the page load its parts from these other sites", "\n".join(sorted(sites)))
            self.allowed |= sites
        return bool(sites)

    def _sends_data(self, request: Request) -> bool:
        if request.method in ("GET", "HEAD", "OPTIONS"):
            address = unquote_plus(request.url).casefold()
            return any(text.casefold() in address for text in self.typed if request.is_page or len(text) > 3)
        # What a page posts while it loads holds nothing of ours.
        return request.is_page or self.is_clicking or bool(self.typed)

    def _ask(self, action: str, detail: str) -> None:
        if self.approve is None or len(detail) > LONGEST_SHOWN:
            raise Refused(f"{action}: that could not be put to the person, and was not done.")
        self.approve(ApproveAction(action, detail))
