"""What the app remembers between runs, for all projects."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

from ledgerhand.storage import default_home, load_record, save_record

_VERSION = 1
_MOST_RECENT = 6


@dataclass
class Preferences:
    recent: list[str] = field(default_factory=list)  # project folders, the last first
    reopen: bool = False  # whether the last was still open
    theme: str = "system"
    assistant: bool = False  # whether its pane is shown
    language: str = ""  # empty for the system's
    backend: str = "auto"
    geometry: str = ""

    @classmethod
    def load(cls) -> "Preferences":
        return cls(**load_record(default_home() / "window.json", _VERSION) or {})

    def save(self) -> None:
        save_record(default_home() / "window.json", _VERSION, asdict(self))

    def opened(self, folder: Path) -> None:
        self.recent = [str(folder), *(other for other in self.recent if Path(other) != folder)][:_MOST_RECENT]
        self.reopen = True
