"""The documents in a mail: its attachments or, where it has none, its own text."""

import email
import email.policy
import html
import io
import mimetypes
from collections.abc import Iterator
from email.message import EmailMessage
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from ledgerhand.documents.kinds import decode_text, is_picture

if TYPE_CHECKING:
    from ledgerhand.documents.files import Member

_SMALLEST_PHOTO = 600  # pixels on the longer side; a logo or a banner is below this or the next
_NARROWEST_PHOTO = 300
_TRAPPINGS = (".p7s", ".asc", ".vcf", ".ics")  # signatures, visiting cards and appointments
_EMBEDDED_MESSAGE = "__substg1.0_3701000D"


class _Attachment(NamedTuple):
    name: str
    data: bytes
    inline: bool  # shown within the text


def mime_members(data: bytes) -> list["Member"]:
    message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default)
    body = cast("EmailMessage | None", message.get_body(("html", "plain")))
    text = ""
    if body is not None:
        try:
            text = body.get_content()
        except LookupError:  # an encoding that does not exist
            text = cast("bytes", body.get_payload(decode=True)).decode(errors="replace")
        if body.get_content_subtype() == "plain":
            text = _as_html(text)
    return _documents(list(_mime_attachments(message)), text, str(message["from"] or ""), str(message["subject"] or ""))


def _mime_attachments(part: EmailMessage) -> Iterator[_Attachment]:
    kind, name = part.get_content_type(), part.get_filename()
    if kind == "message/rfc822" and part.is_multipart():
        inner = cast("list[EmailMessage]", part.get_payload())[0]
        unchanged = email.policy.default.clone(refold_source="none")
        yield _Attachment(_mail_name(name or inner["subject"]), inner.as_bytes(policy=unchanged), inline=False)
    elif part.is_multipart():
        for child in cast("list[EmailMessage]", part.get_payload()):
            yield from _mime_attachments(child)
    elif name or part.is_attachment() or kind == "text/xml" or not kind.startswith("text/"):
        name = name or "attachment" + (mimetypes.MimeTypes().guess_extension(kind) or "")
        data = cast("bytes", part.get_payload(decode=True) or b"")
        yield _Attachment(name, data, inline=not part.is_attachment() or "content-id" in part)


def _mail_name(name: str | None) -> str:
    return str(name or "mail").removesuffix(".eml") + ".eml"


def outlook_members(data: bytes) -> list["Member"]:
    # python-oxmsg reads neither a mail within a mail nor 8-bit HTML, so this takes the few streams that matter.
    import olefile

    with olefile.OleFileIO(io.BytesIO(data), raise_defects=olefile.DEFECT_INCORRECT) as file:
        return _outlook_documents(file, file.root)


def _outlook_documents(file: Any, message: Any, path: tuple[str, ...] = ()) -> list["Member"]:
    def binary(where: tuple[str, ...], tag: str) -> bytes:
        stream = [*where, f"__substg1.0_{tag}"]
        return cast("bytes", file.openstream(stream).read()) if file.exists(stream) else b""

    def string(where: tuple[str, ...], tag: str) -> str:
        wide = binary(where, tag + "001F").decode("utf-16-le", "replace")
        return (wide or binary(where, tag + "001E").decode("cp1252", "replace")).rstrip("\0")

    attachments, forwarded = [], []
    for storage in sorted((kid for kid in message.kids if kid.name.startswith("__attach")), key=lambda kid: kid.name):
        where = (*path, storage.name)
        name = string(where, "3707") or string(where, "3704") or string(where, "3001") or "attachment"
        if inner := storage.kids_dict.get(_EMBEDDED_MESSAGE.lower()):
            found = _outlook_documents(file, inner, (*where, _EMBEDDED_MESSAGE))
            forwarded += [(f"{name}/{inner_name}", read) for inner_name, read in found]
        else:
            attachments.append(_Attachment(name, binary(where, "37010102"), inline=bool(string(where, "3712"))))
    text = decode_text(binary(path, "10130102")) or string(path, "1013") or _as_html(string(path, "1000"))
    sender = f"{string(path, '0C1A')} {string(path, '5D01')}"
    return _documents(attachments, "" if forwarded else text, sender, string(path, "0037")) + forwarded


def _documents(attachments: list[_Attachment], body: str, sender: str, subject: str) -> list["Member"]:
    found = [(one.name, one.data) for one in attachments if not _is_trapping(one)]
    # Beside an attachment the text is a covering note, which would only repeat the invoice.
    if body.strip() and all(map(_is_part_of_text, attachments)):
        heading = f"<p>{html.escape(sender)}<br>{html.escape(subject)}</p>"
        found.append(("mail text.html", b"\xef\xbb\xbf" + (heading + body).encode(errors="replace")))
    return [(name, partial(bytes, data)) for name, data in found]


def _as_html(text: str) -> str:
    return f"<pre>{html.escape(text)}</pre>" if text.strip() else ""


def _is_part_of_text(attachment: _Attachment) -> bool:
    return _is_trapping(attachment) or (attachment.inline and is_picture(attachment.data))


def _is_trapping(attachment: _Attachment) -> bool:
    if attachment.name.lower().endswith(_TRAPPINGS):
        return True
    if not attachment.inline or not is_picture(attachment.data):
        return False
    from PIL import Image

    try:
        with Image.open(io.BytesIO(attachment.data), formats=("PNG", "JPEG", "GIF", "BMP")) as picture:
            return max(picture.size) < _SMALLEST_PHOTO or min(picture.size) < _NARROWEST_PHOTO
    except (OSError, Image.DecompressionBombError):
        return False
