import ctypes
import os
import runpy
import shutil
import sys
import threading
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if "WINDIR" in os.environ:  # Off screen, Qt does not look for Windows' fonts by itself.
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))
if sys.platform == "win32" and hasattr(ctypes.cdll.ntdll, "wine_get_version"):
    WINE = Path(__file__).with_name("wine")
    os.environ["PYTHONPATH"] = str(WINE)
    runpy.run_path(str(WINE / "sitecustomize.py"))


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test gets an app home of its own, and must leave no thread running."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("LEDGERHAND_HOME", str(folder))
    # No test may find a real key, or reach a real provider.
    for name in [
        name for name in os.environ if name.startswith(("ANTHROPIC_", "DEEPSEEK_", "AWS_", "AZURE_", "OPENAI_"))
    ]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.null.Keyring")
    before = set(threading.enumerate())
    yield folder
    started = [thread for thread in threading.enumerate() if thread not in before]
    ours = [thread for thread in started if thread.name.startswith("ledgerhand") or not thread.daemon]
    for thread in ours:
        thread.join(2)
    assert not [thread.name for thread in ours if thread.is_alive()]


@pytest.fixture(scope="session")
def shared():
    """The public sample files, which are kept beside the project because they belong to others."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the public samples are not in ../shared")
    return folder


@pytest.fixture
def managed(tmp_path_factory, monkeypatch):
    """Sets a policy where this system keeps it, under a name of the test's own."""
    from ledgerhand.models import policy

    monkeypatch.setattr(policy, "KEY", key := rf"Software\Ledgerhand tests {os.getpid()}")
    monkeypatch.setattr(policy, "FILE", file := tmp_path_factory.mktemp("policy") / "policy.toml")

    def write(locked, preset=()):
        lines = [[f'{name} = "{value}"' for name, value in dict(values).items()] for values in (locked, preset)]
        file.write_text("\n".join([*lines[0], "[recommended]", *lines[1]]))
        for path, values in ((key, locked), (rf"{key}\Recommended", preset)) if sys.platform == "win32" else ():
            with winreg.CreateKey(winreg.HKEY_CURRENT_USER, path) as opened:
                for name, value in dict(values).items():
                    winreg.SetValueEx(opened, name.title(), 0, winreg.REG_SZ, value)

    if sys.platform == "win32":
        import winreg
    yield write
    for path in (rf"{key}\Recommended", key) if sys.platform == "win32" else ():
        winreg.DeleteKey(winreg.HKEY_CURRENT_USER, path)


@pytest.fixture
def chromium(tmp_path_factory, monkeypatch):
    """The real one, with no window and unable to look up a name."""
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program or sys.platform == "win32":
        pytest.skip("there is no Chromium to wrap")
    (wrapper := tmp_path_factory.mktemp("browser") / "browser").write_text(
        f"#!/bin/sh\nexec {program} --headless --no-proxy-server "
        '--host-resolver-rules="MAP * ~NOTFOUND, EXCLUDE 127.0.0.1" "$@"\n'
    )
    wrapper.chmod(0o755)
    monkeypatch.setenv("LEDGERHAND_BROWSER", str(wrapper))
