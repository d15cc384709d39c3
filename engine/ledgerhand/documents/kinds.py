"""What a file is, going by its content: names are often wrong."""

import re
from enum import Enum, auto

from ledgerhand.documents.model import Source
from ledgerhand.errors import UnreadableFile


class Kind(Enum):
    PDF = auto()
    PICTURE = auto()
    XML = auto()
    WORD = auto()
    HTML = auto()
    TEXT = auto()
    ZIP = auto()
    MAIL = auto()
    OUTLOOK = auto()
    SIGNED = auto()


CONTAINERS = {Kind.ZIP: "zip file", Kind.MAIL: "mail", Kind.OUTLOOK: "Outlook mail", Kind.SIGNED: "signed file"}

_PICTURE = re.compile(
    rb"\xff\xd8\xff|\x89PNG|II[*+]\0|MM\0[*+]|GIF8[79]a|BM....\0\0\0\0|RIFF....WEBP|....ftyp(hei|hev|m[is]f1|avif)",
    re.DOTALL,
)
_SIGNED_DATA = b"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07\x02"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_HTML = re.compile(rb"<!doctype html|<html[\s>]", re.IGNORECASE)
_BY_SUFFIX = {"eml": Kind.MAIL, "txt": Kind.TEXT, "html": Kind.HTML, "htm": Kind.HTML}


def is_litter(name: str) -> bool:
    """What Windows, macOS and Office leave in folders, unseen by the person."""
    return name.startswith((".", "~$")) or name.lower() in {"thumbs.db", "desktop.ini", "__macosx"}


def is_xml(data: bytes) -> bool:
    """In UTF-8, UTF-16 or any 8-bit encoding."""
    return data[:1024].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")


def is_picture(data: bytes) -> bool:
    return bool(_PICTURE.match(data))


def decode_text(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # Valid UTF-8 is no accident, however odd its characters look to the guesser.
    return str(from_bytes(data, cp_isolation=["utf_8"], threshold=99).best() or from_bytes(data).best() or "")


def kind_of(data: bytes, source: Source) -> Kind:
    if not data:
        raise UnreadableFile(f"{source.name} is empty.")
    suffix = source.name.rpartition(".")[2].lower()
    if kind := _binary_kind(data, suffix) or _text_kind(data, suffix):
        return kind
    if suffix in {"pdf", "jpg", "jpeg", "png", "tif", "tiff", "heic", "xml", "zip", "msg", "docx"}:
        raise UnreadableFile(f"{source.name} is damaged, locked or not really a .{suffix} file.")
    raise UnreadableFile(
        f"{source.name} is of a kind that is not read. Save it as a PDF, a picture, XML, .docx, .eml, .msg or .zip."
    )


def _binary_kind(data: bytes, suffix: str) -> Kind | None:
    if data.startswith(b"PK"):
        if suffix != "zip" and b"word/document" in data:
            return Kind.WORD
        return None if suffix in {"xlsx", "xlsm", "xlsb", "pptx", "odt", "ods", "docx"} else Kind.ZIP
    if data.startswith(_COMPOUND_FILE):
        return Kind.OUTLOOK if "__substg1.0_".encode("utf-16-le") in data else None
    if is_picture(data):
        return Kind.PICTURE
    if _SIGNED_DATA in data[:20] or suffix == "p7m":
        return Kind.SIGNED
    return Kind.PDF if b"%PDF-" in data[:1024] and suffix != "eml" else None


def _text_kind(data: bytes, suffix: str) -> Kind | None:
    if is_xml(data) and suffix not in {"html", "htm"}:
        if _HTML.search(data[:1024]):
            return Kind.HTML
        if suffix != "txt" or b"<?xml" in data[:1024]:
            return Kind.XML
    return _BY_SUFFIX.get(suffix)
