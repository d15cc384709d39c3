"""Everything that is known about one ledger while a batch is planned."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from ledgerhand.changes import Gate
from ledgerhand.errors import LedgerhandError, UnreadableFile
from ledgerhand.invoices import Reading
from ledgerhand.ledger.forms import find_forms
from ledgerhand.ledger.lists import find_lists
from ledgerhand.ledger.model import Layout
from ledgerhand.ledger.records import History, Records
from ledgerhand.ledger.settings import LedgerSettings
from ledgerhand.ledger.trail import Trail
from ledgerhand.workbook import Workbook


class Books:
    def __init__(self, gate: Gate, path: Path, settings: LedgerSettings, invoices: Sequence[Reading] = ()) -> None:
        self.path = path
        self.settings = settings
        self.workbook = gate.open(path)
        self.trail = Trail(gate, path, self.workbook)
        self._gate = gate
        self._invoices = invoices

    @cached_property
    def layouts(self) -> list[Layout]:
        return self._layouts_in(self.workbook)

    @cached_property
    def history(self) -> History:
        lists = []
        for name in self.settings.earlier:
            try:
                earlier = self._gate.open(self.path.parent / name)
            except LedgerhandError as error:  # Without it, its invoices would be booked a second time.
                raise UnreadableFile(f"{error} It is named as an earlier ledger of {self.path.name}.") from error
            lists += [records_of(earlier, layout, earlier.name) for layout in self._layouts_in(earlier)]
        return History([*lists, *(records_of(self.workbook, layout) for layout in self.layouts)])

    def _layouts_in(self, workbook: Workbook) -> list[Layout]:
        lists = find_lists(workbook, self._invoices, self.settings)
        listed = {layout.sheet for layout in lists}
        return [*lists, *find_forms([sheet for sheet in workbook.sheets if sheet.name not in listed], self.settings)]


def records_of(workbook: Workbook, layout: Layout, book: str = "") -> Records:
    sheet = workbook.sheet(layout.sheet)
    if not layout.places:
        return Records(layout, sheet.values(), book)
    filled: list[object] = ["" if (value := sheet.cell(*place).value) is None else value for place in layout.places]
    return Records(layout, [[], filled], book)
