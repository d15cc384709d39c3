"""The members of zip files, mails and signed envelopes."""

import base64
import io
import zipfile
from functools import partial
from typing import TYPE_CHECKING

from ledgerhand.documents import limits
from ledgerhand.documents.errors import too_large
from ledgerhand.documents.kinds import Kind, is_litter
from ledgerhand.documents.model import Source
from ledgerhand.errors import UnreadableFile

if TYPE_CHECKING:
    from ledgerhand.documents.files import Member

_ENCRYPTED = 1  # a zip entry's flag
_OCTET_STRING, _CONSTRUCTED, _INDEFINITE = 0x04, 0x20, 0x80


def members(data: bytes, kind: Kind, source: Source) -> list["Member"]:
    if kind is Kind.ZIP:
        archive = zipfile.ZipFile(io.BytesIO(data))
        return [
            (entry.filename, partial(read_entry, archive, entry, source, limits.FILE_BYTES))
            for entry in archive.infolist()
            if not entry.is_dir() and not is_litter(entry.filename.rpartition("/")[2])
        ]
    if kind is Kind.SIGNED:
        name = (source.inside[-1] if source.inside else source.path.name).rpartition(".")[0]
        return [(name or "content", partial(_signed_content, data, source))]
    from ledgerhand.documents import mail

    return mail.mime_members(data) if kind is Kind.MAIL else mail.outlook_members(data)


def read_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, container: Source, most: int) -> bytes:
    source = Source(container.path, (*container.inside, entry.filename))
    if entry.flag_bits & _ENCRYPTED:
        raise UnreadableFile(f"{source.name} is in a zip file with a password. Unpack it first.")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Python cannot bound the memory that the other methods take.
        raise UnreadableFile(f"{source.name} is packed by an unusual method. Unpack it first.")
    if entry.file_size > most:
        raise too_large(source, most)
    with archive.open(entry) as member:
        return member.read(entry.file_size + 1)


def _signed_content(data: bytes, source: Source) -> bytes:
    """What a PKCS #7 envelope (.p7m) holds: its first octet string, which may come in parts. No signature is
    checked.
    """
    if not data.startswith(b"\x30"):
        data = base64.b64decode(b"".join(line for line in data.splitlines() if not line.startswith(b"-----")))
    parts: list[bytes] = []
    position = 0
    while position < len(data):
        tag, length = data[position : position + 2]
        position += 2
        if length > _INDEFINITE:
            digits = length - _INDEFINITE
            length, position = int.from_bytes(data[position : position + digits]), position + digits
        if tag == _OCTET_STRING:
            parts.append(data[position : position + length])
        elif parts:
            return b"".join(parts)
        elif position > 1024:
            break
        if not tag & _CONSTRUCTED:
            position += length
    raise UnreadableFile(f"{source.name} holds only a signature, or is damaged.")
