"""The few things that Python's file functions cannot do on Windows."""

import sys
from pathlib import Path

assert sys.platform == "win32"

import _winapi  # noqa: E402
import ctypes  # noqa: E402
import msvcrt  # noqa: E402
import os  # noqa: E402

_IN_USE = (32, 33)  # a sharing violation, a locked region
_SHARE_ALL = 7
_OPEN_ALWAYS = 4
_HIDDEN_AND_DELETED_ON_CLOSE = 0x04000002
_DACL = 4


def is_held(path: Path) -> bool:
    """Whether a program has the file open and lets nobody else write it. `open` cannot tell that from no access."""
    try:
        handle = _winapi.CreateFile(str(path), _winapi.GENERIC_WRITE, _SHARE_ALL, 0, _winapi.OPEN_EXISTING, 0, 0)
    except OSError as error:
        return error.winerror in _IN_USE
    _winapi.CloseHandle(handle)
    return False


def open_alone(path: Path) -> int | None:
    """Open a file that is shared with nobody and vanishes with its descriptor. None while another has it."""
    try:
        handle = _winapi.CreateFile(
            str(path), _winapi.GENERIC_WRITE, 0, 0, _OPEN_ALWAYS, _HIDDEN_AND_DELETED_ON_CLOSE, 0
        )
    except OSError as error:
        if error.winerror in _IN_USE:
            return None
        raise
    return msvcrt.open_osfhandle(handle, os.O_NOINHERIT)


def clone(source: Path, target: Path) -> None:
    """Copy a file with its access list, attributes and streams, of which one keeps a download's macros blocked."""
    kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    security = ctypes.WinDLL("advapi32", use_last_error=True)
    if not kernel.CopyFileW(str(source), str(target), True):
        raise ctypes.WinError(ctypes.get_last_error())
    size = ctypes.c_ulong()
    security.GetFileSecurityW(str(source), _DACL, None, 0, ctypes.byref(size))
    access = ctypes.create_string_buffer(size.value)
    # FAT drives and some shares have no access lists, or let only the owner set one. The folder's then applies.
    if security.GetFileSecurityW(str(source), _DACL, access, size, ctypes.byref(size)):
        security.SetFileSecurityW(str(target), _DACL, access)
