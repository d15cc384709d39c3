"""The zip file that a workbook is. Members that are not replaced keep their very bytes."""

import io
import struct
import zipfile
from collections.abc import Iterable, Iterator, Mapping

from isal import isal_zlib

from ledgerhand.errors import Refused, UnreadableFile

MOST_MEMBERS = 20_000
LARGEST_PART = 1_000_000_000
LARGEST_WHOLE = 2_000_000_000
_LOCAL = struct.Struct("<4s5H3L2H")
_CENTRAL = struct.Struct("<4s6H3L5H2L")
_END = struct.Struct("<4s4H2LH")
_UTF8_NAME = 0x800
_SAVE_AS = "Open it in Excel and save it as an Excel Workbook (.xlsx)."


class Archive:
    def __init__(self, data: bytes, name: str) -> None:
        self.data = data
        self._name = name
        members = _list_members(data, name)
        if len(members) > MOST_MEMBERS or sum(member.file_size for member in members) > LARGEST_WHOLE:
            raise UnreadableFile(f"{name} is too large: it has over {MOST_MEMBERS:,} parts, or unpacks to over 2 GB.")
        self.members = {member.filename.replace("\\", "/").lower(): member for member in members}
        if "xl/workbook.bin" in self.members:
            raise UnreadableFile(f"{name} is a binary workbook (.xlsb), which is not read. {_SAVE_AS}")
        if "mimetype" in self.members:
            raise UnreadableFile(f"{name} is an OpenDocument file (.ods), which is not read. {_SAVE_AS}")

    def read(self, part: str) -> bytes:
        member = self.members[part.lower()]
        if member.file_size > LARGEST_PART:
            raise UnreadableFile(f"{self._name} is too large: its part {part} unpacks to over 1 GB.")
        packed = self._packed(member)
        try:
            stored = member.compress_type == zipfile.ZIP_STORED
            data = bytes(packed) if stored else isal_zlib.decompressobj(-15).decompress(packed, member.file_size + 1)
        except isal_zlib.error:  # type: ignore[misc]
            data = b""
        if len(data) != member.file_size or isal_zlib.crc32(data) != member.CRC:
            raise UnreadableFile(f"{self._name} is damaged: its part {part} cannot be unpacked.")
        return data

    def with_parts(self, parts: Mapping[str, Iterable[bytes] | None]) -> bytes:
        """A new zip in which these parts are replaced, added or (None) left out."""
        body: list[bytes | memoryview] = []
        directory = []
        offset = 0
        for member, packed in self._entries(parts):
            name = member.filename.encode()
            year, month, day, hour, minute, second = member.date_time
            moment = hour << 11 | minute << 5 | second // 2, (year - 1980) << 9 | month << 5 | day
            flags = 0 if name.isascii() else _UTF8_NAME
            facts = (20, flags, member.compress_type, *moment, member.CRC, len(packed), member.file_size, len(name), 0)
            body += [_LOCAL.pack(b"PK\3\4", *facts) + name, packed]
            directory.append(_CENTRAL.pack(b"PK\1\2", 20, *facts, 0, 0, 0, 0, offset) + name)
            offset += _LOCAL.size + len(name) + len(packed)
        end = _END.pack(b"PK\5\6", 0, 0, len(directory), len(directory), sum(map(len, directory)), offset, 0)
        return b"".join([*body, *directory, end])

    def _entries(
        self, parts: Mapping[str, Iterable[bytes] | None]
    ) -> Iterator[tuple[zipfile.ZipInfo, bytes | memoryview]]:
        changed = {name.lower(): name for name in parts}
        for key in self.members | changed:
            if key not in changed:
                yield self.members[key], self._packed(self.members[key])
            elif (pieces := parts[changed[key]]) is not None:
                yield self._pack(self.members[key].filename if key in self.members else changed[key], pieces)

    def _pack(self, name: str, pieces: Iterable[bytes]) -> tuple[zipfile.ZipInfo, bytes]:
        member = zipfile.ZipInfo(name)
        member.compress_type, member.CRC = zipfile.ZIP_DEFLATED, 0
        packer = isal_zlib.compressobj(2, wbits=-15)
        packed = []
        for piece in pieces:
            member.CRC = isal_zlib.crc32(piece, member.CRC)
            member.file_size += len(piece)
            packed.append(packer.compress(piece))
        if member.file_size > LARGEST_PART:
            raise Refused(f"{self._name} would become too large: its part {name} would unpack to over 1 GB.")
        return member, b"".join([*packed, packer.flush()])

    def _packed(self, member: zipfile.ZipInfo) -> memoryview:
        header = self.data[member.header_offset : member.header_offset + _LOCAL.size]
        if len(header) < _LOCAL.size or not header.startswith(b"PK\3\4"):
            raise UnreadableFile(f"{self._name} is damaged: its part {member.filename} is missing.")
        start = member.header_offset + _LOCAL.size + sum(_LOCAL.unpack(header)[-2:])
        return memoryview(self.data)[start : start + member.compress_size]


def _list_members(data: bytes, name: str) -> list[zipfile.ZipInfo]:
    if not data:
        raise UnreadableFile(f"{name} is empty. If it is still syncing or being saved, try again in a moment.")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise UnreadableFile(
                f"{name} is encrypted. In Excel, remove its password (File > Info > Protect Workbook) and save it."
            )
        raise UnreadableFile(f"{name} is in the format of Excel 97-2003 (.xls), which is not read. {_SAVE_AS}")
    try:
        return zipfile.ZipFile(io.BytesIO(data)).infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OverflowError):
        if data.startswith(b"PK"):
            raise UnreadableFile(f"{name} is damaged or cut short. If it is still syncing, try again later.") from None
        raise UnreadableFile(f"{name} is not an Excel workbook. {_SAVE_AS}") from None
