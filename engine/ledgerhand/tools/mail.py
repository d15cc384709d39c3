"""Mail drafts. Nothing here can send."""

import mimetypes
from datetime import datetime
from email.message import EmailMessage
from email.policy import SMTP
from pathlib import Path

from ledgerhand.changes.plain_files import FileChange
from ledgerhand.errors import Refused
from ledgerhand.tools.context import Context
from ledgerhand.tools.web import safe_name
from ledgerhand.ui import ApproveAction, DraftWritten

_MOST_BYTES = 25_000_000


def mail_draft(context: Context, to: list[str], subject: str, body: str, attachments: tuple[str, ...] = ()) -> str:
    """Write a mail for the person to check and send."""
    message = EmailMessage(SMTP)
    try:
        message["To"], message["Subject"] = ", ".join(to), subject
    except ValueError:
        raise Refused("An address or a subject cannot have a line break.") from None
    message["X-Unsent"] = "1"  # Outlook opens it for writing, and not for reading.
    message.set_content(body)
    contents = {path: context.contents(path) for path in attachments}
    if sum(map(len, contents.values())) > _MOST_BYTES:
        raise Refused(f"The attachments are larger than {_MOST_BYTES // 10**6} MB.")
    for path, data in contents.items():
        kind = mimetypes.guess_type(path)[0] or ""
        main, _, sub = (kind if kind.startswith(("application/", "image/")) else "application/octet-stream").partition(
            "/"
        )
        message.add_attachment(data, main, sub, filename=Path(path).name)
    file = context.readable(Path("Drafts", f"{datetime.now():%Y-%m-%d %H%M%S} {safe_name(subject[:60])}.eml"))
    heads = [f"To: {message['To']}", f"Subject: {subject}", *(f"Attached: {path}" for path in contents)]
    context.approve(ApproveAction("Write this draft, which is not sent", "\n".join([*heads, "", body])))
    context.write_files("Draft a mail", FileChange(file, None, bytes(message)))
    context.job.emit(DraftWritten(file))
    return f"The draft is {context.shown(file)}. It has not been sent."
