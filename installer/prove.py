"""Build, sign, install, run, upgrade and uninstall Ledgerhand, on Windows or under Wine. It takes about 20 minutes.

It signs with a throw-away certificate, and installs for real: use a machine or Wine prefix that has no Ledgerhand.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import build
import signing
from target import ON_WINDOWS, named, run

LISTED = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\Ledgerhand"
ON_FOLDERS = r"Software\Classes\Directory\shell\Ledgerhand\command"
IN_USE = 32
STAMPS = """
[tsa]
default_tsa = own
[own]
serial = serial
signer_cert = stamps.pem
signer_key = stamps.key
signer_digest = sha256
default_policy = 1.2.3
digests = sha256
"""


def holds(condition: object, what: str) -> None:
    print("ok    " if condition else "FAILED", what, flush=True)
    if not condition:
        sys.exit(1)


def comes_true(condition: Callable[[], object], seconds: int = 120) -> bool:
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.2)
    return bool(condition())


def said(*command: object) -> str:
    return run(*command, check=False, capture_output=True).stdout.decode(errors="replace").strip()


def place(variable: str) -> Path:
    path = said("cmd", "/c", "echo", f"%{variable}%")
    return Path(path) if ON_WINDOWS else Path(said("winepath", "--unix", path))


def registry(key: str) -> str:
    found = said("reg", "query", key)
    return found if "REG_SZ" in found else ""


@contextmanager
def throw_away_certificate(folder: Path) -> Iterator[None]:
    """With a time-stamp server on loopback."""

    def openssl(arguments: str, **options) -> bytes:
        return subprocess.run(
            ["openssl", *arguments.split()], cwd=folder, check=True, capture_output=True, **options
        ).stdout

    class Stamps(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            (folder / "query").write_bytes(self.rfile.read(int(self.headers["Content-Length"])))
            reply = openssl("ts -reply -config stamps.cnf -queryfile query")
            self.send_response(200)
            self.send_header("Content-Type", "application/timestamp-reply")
            self.send_header("Content-Length", str(len(reply)))
            self.end_headers()
            self.wfile.write(reply)

        def log_message(self, *_: object) -> None:
            pass

    for name, use in (("code", "codeSigning"), ("stamps", "critical,timeStamping")):
        openssl(
            f"req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=throw-away-{name} -keyout {name}.key -out "
            f"{name}.pem -addext extendedKeyUsage={use}"
        )
    openssl(
        f"pkcs12 -export -inkey code.key -in code.pem -out code.pfx -passout pass:{(password := os.urandom(8).hex())}"
    )
    (folder / "trust.pem").write_bytes(b"".join((folder / f"{name}.pem").read_bytes() for name in ("code", "stamps")))
    (folder / "stamps.cnf").write_text(STAMPS)
    with HTTPServer(("127.0.0.1", 0), Stamps) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        settings = {
            "PFX": folder / "code.pfx",
            "PASSWORD": password,
            "TRUST": folder / "trust.pem",
            "TIMESTAMP": f"http://127.0.0.1:{server.server_port}",
        }
        os.environ.update({f"LEDGERHAND_SIGN_{name}": str(value) for name, value in settings.items()})
        yield
        server.shutdown()


def is_verified(file: Path) -> bool:
    try:
        signing.verify(file)
    except SystemExit:
        return False
    return True


def prove_for_one_user(setup: Path, scratch: Path) -> None:
    folder, home = place("LOCALAPPDATA") / "Programs" / "Ledgerhand", place("LOCALAPPDATA") / "Ledgerhand"
    entry = place("APPDATA") / "Microsoft/Windows/Start Menu/Programs/Ledgerhand.lnk"
    window, console = (folder / name for name in build.PROGRAMS)
    holds(
        run(setup, "/S", check=False).returncode == 0 and entry.exists(),
        "it installs silently, with a Start menu entry",
    )
    holds(named(window).rpartition("\\")[2] in registry(rf"HKCU\{ON_FOLDERS}"), "folders offer Open with Ledgerhand")
    holds(
        all(map(is_verified, (window, console, folder / "uninstall.exe"))),
        "all three programs are signed and time-stamped",
    )
    holds("pydantic" in (folder / "licences.txt").read_text("utf-8"), "the licences are there")
    holds(b"xlwings.pro." not in window.read_bytes() and not list(folder.rglob("xlwings/pro")), "xlwings.pro is not")
    if not ON_WINDOWS:  # NumPy needs more of this library, which is part of Windows, than Wine 8 has.
        shutil.copy(Path(os.environ["WINDOWS_PYTHON"]).with_name("ucrtbase.dll"), folder)
    holds(
        run(window, "--self-test", check=False).returncode == 0, "the self-test passes, with a scan and a recalculation"
    )

    (project := scratch / "Büro 帳簿").mkdir()
    book, inbox = project / "Einkäufe.xlsx", folder / "ledgerhand-files/ledgerhand_resources/demo/Inbox"
    said(console, "new", book)
    holds(
        "booked" in said(console, "fill", book, inbox, "--yes", "--no-model"),
        "the console command books, in a folder with foreign letters",
    )
    report = re.findall(r"^(ok|FAILED) +(.+?):", said(console, "check", "--installation"), re.MULTILINE)
    failed = [name for outcome, name in report if outcome == "FAILED"]
    # Wine 8 cannot run a script in Node.js, so there it is only seen to be in place.
    holds(
        len(report) > 7 and failed in ([], ["The browser's driver"] * (not ON_WINDOWS)),
        f"its parts load, but for {failed}",
    )
    driver = folder / "ledgerhand-files" / "playwright" / "driver"
    holds(
        said(driver / "node.exe", "--version")[:1] == "v" and (driver / "package" / "cli.js").exists(),
        "the browser's driver is there",
    )

    began = time.monotonic()
    threading.Thread(target=partial(run, window, project, check=False), daemon=True).start()
    holds(comes_true((home / "window.json").exists), "the window opens a project")
    print(f"       {time.monotonic() - began:.1f} s after its start")
    holds(run(window, project, check=False, timeout=120).returncode == 0, "a second launch on it leaves at once")
    holds(run(setup, "/S", check=False).returncode == IN_USE, "an upgrade is turned down while it runs")
    said("taskkill", "/F", "/IM", window.name)
    time.sleep(3)

    # An older release, as far as the installer can tell.
    (stale := folder / "ledgerhand-files" / "stale.pyd").touch()
    said("reg", "add", rf"HKCU\{LISTED}", "/v", "DisplayVersion", "/d", "0.0.1", "/f")
    holds(run(setup, "/S", check=False).returncode == 0 and not stale.exists(), "it upgrades in place")
    holds(
        build.VERSION in registry(rf"HKCU\{LISTED}") and re.search(r"Book \d+", said(console, "history", book)),
        "and keeps the history",
    )

    (folder / "ucrtbase.dll").unlink(missing_ok=True)
    (own := folder / "my ledger.xlsx").write_bytes(book.read_bytes())
    run(folder / "uninstall.exe", "/S")
    holds(
        comes_true(lambda: not registry(rf"HKCU\{LISTED}")) and list(folder.iterdir()) == [own],
        "it uninstalls all but a workbook in its folder",
    )
    holds(
        not entry.exists() and not registry(rf"HKCU\{ON_FOLDERS}"),
        "the Start menu entry and the folder command are gone",
    )
    holds(
        book.exists() and list(home.rglob("*.bak")) and (home / "window.json").exists(),
        "workbooks, backups and settings stay",
    )
    own.unlink()
    (home / "window.json").unlink()


def prove_for_all_users(setup: Path) -> None:
    folder = place("ProgramFiles") / "Ledgerhand"
    run(setup, "/S", "/ALLUSERS")
    holds(
        registry(rf"HKLM\{LISTED}") and build.VERSION in said(folder / "ledgerhand.exe", "--version"),
        "it installs for all users",
    )
    run(folder / "uninstall.exe", "/S")
    holds(comes_true(lambda: not registry(rf"HKLM\{LISTED}")) and not folder.exists(), "and uninstalls")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frozen", action="store_true", help="use the programs of the last build")
    is_frozen = parser.parse_args().frozen
    holds(not signing.has_certificate(), "no real certificate is set")
    holds(subprocess.run([sys.executable, build.__file__], check=False).returncode == 1, "a release without one fails")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name, throw_away_certificate(scratch := Path(name)):
        if not is_frozen:
            build.freeze()
        setup = build.package(signed=True).replace(build.BUILD / "throw-away-setup.exe")  # so that nobody ships it
        holds(is_verified(setup), f"the installer is signed, and has {setup.stat().st_size / 1e6:.0f} MB")
        (altered := scratch / "altered.exe").write_bytes(setup.read_bytes().replace(b"Nullsoft", b"Nullsofx", 1))
        holds(not is_verified(altered), "an altered copy fails to verify")
        prove_for_one_user(setup, scratch)
        prove_for_all_users(setup)
    print("The installer is proven.")


if __name__ == "__main__":
    main()
