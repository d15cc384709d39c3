"""The part of xlwings that Ledgerhand uses, over an Excel that is a JSON file. As the real one, it waits for ever."""

import json
import os
import time
from pathlib import Path
from types import SimpleNamespace

STATE = Path(os.environ["FAKE_EXCEL"])
state = json.loads(STATE.read_text())
while state.get("busy"):
    time.sleep(1)


def note(*happened):
    state.setdefault("log", []).append(happened)
    STATE.write_text(json.dumps(state))


class Sheets(list):
    def __getitem__(self, name):
        return next(sheet for sheet in self if sheet.name == name)


class Book:
    def __init__(self, path):
        self._lock = Path(path).with_name(f"~${Path(path).name}")
        self.name, self.app, self.selection = Path(path).name, apps[0], SimpleNamespace(address="$B$3")
        self.api = SimpleNamespace(FullName=state.get("address", path), Saved=state.get("saved", True), ReadOnly=False)
        sheet = SimpleNamespace(name="Purchases", activate=lambda: note("activate"))
        sheet.range = lambda cells: SimpleNamespace(select=lambda: note("select", cells))
        self.sheets = Sheets([sheet])
        self.sheets.active = sheet

    @property
    def fullname(self):
        raise RuntimeError("Couldn't find your local OneDrive file")

    def close(self):
        self._lock.unlink()
        note("close", self.app.enable_events)


class Books(list):
    def open(self, path, update_links):
        note("open", apps[0].enable_events)
        return Book(path)


apps = [SimpleNamespace(pid=7, enable_events=True, books=Books())]
apps[0].books += map(Book, state["open"])
