"""Confining a command on Linux: Landlock says which files it reaches, and seccomp keeps it from opening a socket.

A process confines itself and then becomes the command. Doing that between fork and exec is unsafe beside threads.
"""

import json
import os
import platform
import struct
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

_SYSTEM = "/usr /bin /sbin /lib /lib32 /lib64 /opt /proc /sys/devices/system/cpu /dev/urandom /dev/random".split()
_SETTINGS = "alternatives ld.so.cache localtime passwd group hosts resolv.conf nsswitch.conf fonts ssl/certs mime.types"
_BOOT = "import sys; sys.path[:] = sys.argv[2:]; from ledgerhand.shell.sandbox import become; become(sys.argv[1])"
_TRUNCATE_IS_COVERED = 3  # from this version of Landlock
# The machine's mark in seccomp, and its number for socket().
_MACHINES = {"x86_64": (0xC000003E, 41), "aarch64": (0xC00000B7, 198)}
_IO_URING_SETUP, _OTHER_CONVENTION = 425, 0x40000000
_SET_SECCOMP, _SET_CHILD_SUBREAPER, _FILTER = 22, 36, 2


@cache
def is_available() -> bool:
    if sys.platform != "linux" or platform.machine() not in _MACHINES:
        return False
    import landlock

    try:
        return bool(landlock.landlock_abi_version() >= _TRUNCATE_IS_COVERED)
    except (OSError, landlock.LandlockError):
        return False


def confined(
    command: Sequence[str],
    plan: Path,
    *,
    readable: Iterable[Path],
    listable: Iterable[Path],
    writable: Iterable[Path],
    network: bool,
) -> list[str]:
    """The command that runs this one inside those bounds. `plan` is a file to hand them over in."""
    system = [*_SYSTEM, *(f"/etc/{name}" for name in _SETTINGS.split()), sys.prefix, sys.base_prefix]
    bounds = {"read": [*system, *readable], "list": list(listable), "write": ["/dev/null", *writable]}
    plan.write_text(json.dumps({"command": command, "network": network, **bounds}, default=str))
    return [sys.executable, "-I", "-S", "-c", _BOOT, str(plan), *filter(None, sys.path)]


def become(plan_file: str) -> None:
    import ctypes

    from landlock import FSAccess, Ruleset

    plan, rules, libc = json.loads(Path(plan_file).read_bytes()), Ruleset(), ctypes.CDLL(None, use_errno=True)
    reading = FSAccess.READ_FILE | FSAccess.READ_DIR | FSAccess.EXECUTE
    writing = FSAccess.all() & ~(FSAccess.MAKE_CHAR | FSAccess.MAKE_BLOCK)
    for kind, access in (("read", reading), ("list", FSAccess.READ_DIR), ("write", writing)):
        for path in filter(Path.exists, map(Path, plan[kind])):
            rules.allow(path, rules=access if path.is_dir() else access & FSAccess.all_file())
    rules.apply()
    libc.prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # so that Stop finds a child whose parent has ended
    if not plan["network"]:
        steps = ctypes.create_string_buffer(code := _no_sockets())
        if libc.prctl(_SET_SECCOMP, _FILTER, struct.pack("HP", len(code) // 8, ctypes.addressof(steps)), 0, 0):
            sys.exit("The network could not be shut off, so the command was not run.")
    os.execv(plan["command"][0], plan["command"])


def _no_sockets() -> bytes:
    """Landlock leaves out UDP and local sockets, through which data could leave just as well."""
    machine, socket = _MACHINES[platform.machine()]
    load, equal, at_least, answer = 0x20, 0x15, 0x35, 0x06
    steps = (
        (load, 0, 0, 4),
        (equal, 0, 5, machine),
        (load, 0, 0, 0),
        (at_least, 3, 0, _OTHER_CONVENTION),
        (equal, 2, 0, socket),
        (equal, 1, 0, _IO_URING_SETUP),
        (answer, 0, 0, 0x7FFF0000),  # allow
        (answer, 0, 0, 0x0005000D),  # permission denied
    )
    return b"".join(struct.pack("HBBI", *step) for step in steps)
