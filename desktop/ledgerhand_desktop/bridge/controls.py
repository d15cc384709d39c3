"""What the person allows in one project. It is kept in the app's home, where no file that was sent can change it."""

from dataclasses import asdict, dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal

from ledgerhand.models import ModelSettings
from ledgerhand.models.policy import current_policy
from ledgerhand.storage import load_record, save_record
from ledgerhand_desktop.bridge.engine import Engine

_VERSION = 2  # 1 lacks the last three


@dataclass(frozen=True)
class Controls:
    excel_first: bool = False
    autonomous: bool = False
    protect_formulas: bool = True
    writable_workbooks: list[str] | None = None
    writable_sheets: list[str] | None = None
    read_paths: list[str] | None = None
    max_cost: str = ""  # US dollars
    second_reader: Literal["never", "doubt", "always"] = "doubt"
    watched: str = ""  # a folder whose invoices come into the list by themselves
    always_ask: list[str] | None = None
    checks: list[str] | None = None
    runtime: str = ""

    @classmethod
    def load(cls, store: Path) -> "Controls":
        preset: dict[str, Any] = {"second_reader": current_policy().preset.get("second_reader", cls.second_reader)}
        return cls(**load_record(store / "controls.json", _VERSION) or preset)

    def save(self, store: Path) -> None:
        save_record(store / "controls.json", _VERSION, asdict(self))

    def apply(self, engine: Engine) -> None:
        engine.configure(model=ModelSettings(second_reader=self.second_reader), runtime=self.runtime)
        engine.limit(
            excel_first=self.excel_first,
            autonomous=self.autonomous,
            protect_formulas=self.protect_formulas,
            writable_workbooks=self.writable_workbooks,
            writable_sheets=self.writable_sheets,
            always_ask=self.always_ask or (),
            checks=self.checks or (),
            read_paths=self.read_paths or (),
            max_cost=Decimal(self.max_cost) if self.max_cost else None,
        )
