"""Which file a path really means, and whether it may be written."""

import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path, PurePath, PureWindowsPath

from ledgerhand.errors import Refused
from ledgerhand.storage import reachable

_DEVICE = re.compile(r"(CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[0-9¹²³]) *(\..*)?", re.IGNORECASE)
_DISK_OR_SHARE = re.compile(r"(\\\\\?\\)?[A-Z]:|\\\\\?\\UNC\\.+|\\\\(?![.?]\\).+", re.IGNORECASE)


def resolve(folder: Path, path: str | Path) -> Path:
    """The file behind every link, junction, short name and "..". A relative path starts at `folder`."""
    full = folder / path
    check_name(full)
    return reachable(Path(os.path.realpath(reachable(full))))


def check_name(path: PurePath) -> None:
    """Refuse the names that Windows reads as something other than the plain file that they seem to be."""
    if "\0" in str(path):
        raise Refused(f"{str(path)!r} is not a file name.")
    if not isinstance(path, PureWindowsPath):
        return
    if path.drive and not _DISK_OR_SHARE.fullmatch(path.drive):
        raise Refused(f"{path} is a device, not a file.")
    for name in path.parts[bool(path.anchor) :]:
        if _DEVICE.fullmatch(name):
            raise Refused(f"{path} cannot be used: Windows keeps the name {name} for a device.")
        if re.search(r'[<>:"|?*\x00-\x1f]', name):
            raise Refused(f'{path} cannot be used: a name cannot hold any of < > : " | ? *')
        if name != ".." and name.endswith((".", " ")):
            raise Refused(f"{path} cannot be used: a name cannot end in a dot or a space.")


def identity(resolved: Path) -> str:
    """The same text for every spelling of one resolved path."""
    text = os.path.normcase(resolved).replace("\\\\?\\unc\\", "\\\\").removeprefix("\\\\?\\")
    return text.casefold() if sys.platform == "darwin" else text


def lies_in(resolved: Path, places: Iterable[Path]) -> bool:
    """Whether a file is one of these files, or inside one of these folders."""
    file = PurePath(identity(resolved))
    return any(file.is_relative_to(identity(place)) for place in places)
