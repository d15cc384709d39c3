"""Sign Windows programs and verify them. NSIS runs this too, for the uninstaller, so variables say how.

docs/deployment.md lists them.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

_WAYS = ("THUMBPRINT", "AZURE_METADATA", "PFX")
_AZURE_TIMESTAMPS = "http://timestamp.acs.microsoft.com"


def _setting(name: str) -> str:
    return os.environ.get(f"LEDGERHAND_SIGN_{name}", "")


def has_certificate() -> bool:
    return any(map(_setting, _WAYS))


def sign(file: Path) -> None:
    (_sign_with_osslsigncode if _setting("PFX") else _sign_with_signtool)(file)
    verify(file)


def verify(file: Path) -> None:
    if not _setting("PFX"):
        _run(_signtool(), "verify", "/pa", *["/tw"] * bool(_setting("TIMESTAMP")), file)
        return
    trusted = ["-CAfile", _setting("TRUST"), "-TSA-CAfile", _setting("TRUST")] if _setting("TRUST") else []
    report = _run("osslsigncode", "verify", *trusted, "-in", file)
    # It ends well even where the time stamp is missing or bad.
    if _setting("TIMESTAMP") and "Timestamp Server Signature verification: ok" not in report:
        sys.exit(f"{file.name} has no valid time stamp.\n{report}")


def _sign_with_signtool(file: Path) -> None:
    if azure := _setting("AZURE_METADATA"):
        certificate, server = (
            ["/dlib", _setting("AZURE_DLIB"), "/dmdf", azure],
            _setting("TIMESTAMP") or _AZURE_TIMESTAMPS,
        )
    else:
        certificate, server = ["/sha1", _setting("THUMBPRINT")], _setting("TIMESTAMP")
    stamp = ["/tr", server, "/td", "SHA256"] if server else []
    _run(_signtool(), "sign", "/fd", "SHA256", "/d", "Ledgerhand", *certificate, *stamp, file)


def _sign_with_osslsigncode(file: Path) -> None:
    signed = file.with_name(f"{file.name}.signed")
    signed.unlink(missing_ok=True)
    stamp = ["-ts", _setting("TIMESTAMP")] if _setting("TIMESTAMP") else []
    # The password goes through a pipe, as every process can see a command line.
    key = ["-pkcs12", _setting("PFX"), "-readpass", "-"]
    _run(
        "osslsigncode",
        "sign",
        *key,
        "-h",
        "sha256",
        "-n",
        "Ledgerhand",
        *stamp,
        "-in",
        file,
        "-out",
        signed,
        typed=_setting("PASSWORD"),
    )
    shutil.copymode(file, signed)
    signed.replace(file)


def _signtool() -> str:
    kits = Path(os.environ.get("PROGRAMFILES(X86)", "")).glob("Windows Kits/10/bin/*/x64/signtool.exe")
    return shutil.which("signtool") or str(max(kits, default="signtool"))


def _run(*command: object, typed: str = "") -> str:
    try:
        done = subprocess.run(list(map(str, command)), input=typed, capture_output=True, text=True, check=False)
    except FileNotFoundError:
        sys.exit(f"{command[0]} is not installed.")
    if done.returncode:
        sys.exit(f"{command[0]} {command[1]} failed.\n{done.stdout}{done.stderr}")
    return done.stdout


if __name__ == "__main__":
    sign(Path(sys.argv[1]))
