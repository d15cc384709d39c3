"""A workbook, for reading. It never changes: an edit makes a new one."""

import io
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ledgerhand.errors import Refused, UnreadableFile
from ledgerhand.workbook import markup
from ledgerhand.workbook.archive import Archive
from ledgerhand.workbook.cells import SharedStrings
from ledgerhand.workbook.package import Package
from ledgerhand.workbook.sheet import Sheet
from ledgerhand.workbook.styles import Styles
from ledgerhand.workbook.tables import Table


class DefinedName(NamedTuple):
    name: str
    sheet: str | None  # None where it holds in the whole workbook
    formula: str


class Workbook:
    """Each part is read when it is first needed."""

    def __init__(self, data: bytes | Package, name: str) -> None:
        self.name = name
        self.package = data if isinstance(data, Package) else Package(Archive(data, name), name)
        self.part = next(iter(self.package.related("", "officeDocument")), "")
        if not self.part or markup.local_name(self.root) != "workbook":
            raise UnreadableFile(f"{name} is not an Excel workbook.")
        self.from_1904 = markup.is_on(self.root.find("{*}workbookPr"), "date1904")
        self.styles = Styles(self.package, self.part)
        targets = {link.id: link.target for link in self.package.relations(self.part) if link.kind == "worksheet"}
        self.sheets = [
            Sheet(self, markup.decoded(tab.get("name", "")), part, tab.get("state", "visible") != "visible")
            for tab in self.root.iterfind("{*}sheets/{*}sheet")
            if (part := targets.get(markup.link_id(tab)))
        ]

    @property
    def data(self) -> bytes:
        return self.package.archive.data

    @property
    def root(self) -> markup.Element:
        return self.package.xml(self.part)

    def find_sheet(self, name: str) -> Sheet | None:
        return next((sheet for sheet in self.sheets if sheet.name.lower() == name.lower()), None)

    def sheet(self, name: str) -> Sheet:
        if found := self.find_sheet(name):
            return found
        raise Refused(f"{self.name} has no sheet “{name}”. It has {', '.join(sheet.name for sheet in self.sheets)}.")

    def sheets_in(self, span: str) -> list[Sheet]:
        """Those that "Jan" or "Jan:Dec" means. None of another workbook."""
        ends = [self.find_sheet(name) for name in span.split(":")]
        positions = [self.sheets.index(sheet) for sheet in ends if sheet]
        return self.sheets[min(positions) : max(positions) + 1] if len(positions) == len(ends) else []

    @property
    def tab_names(self) -> list[str]:
        """Chart sheets and macro sheets too."""
        return [markup.decoded(tab.get("name", "")) for tab in self.root.iterfind("{*}sheets/{*}sheet")]

    @property
    def tables(self) -> list[Table]:
        return [table for sheet in self.sheets for table in sheet.tables]

    def find_table(self, name: str) -> Table | None:
        return next((table for table in self.tables if table.name.lower() == name.lower()), None)

    @property
    def names(self) -> list[DefinedName]:
        tabs = {str(position): name for position, name in enumerate(self.tab_names)}
        return [
            DefinedName(entry.get("name", ""), tabs.get(entry.get("localSheetId", "")), entry.text or "")
            for entry in self.root.iterfind("{*}definedNames/{*}definedName")
        ]

    @cached_property
    def strings(self) -> SharedStrings:
        parts = self.package.related(self.part, "sharedStrings")
        data = self.package.read(parts[0]) if parts else b""
        if b"<![CDATA[" in data or b"\0" in data[:4]:
            data = markup.serialise(self.package.xml(parts[0]))
        return SharedStrings(data)

    def has_same_part(self, other: "Workbook", part: str) -> bool:
        members = [book.package.archive.members.get(part.lower()) for book in (self, other)]
        return len({member and (member.CRC, member.file_size) for member in members}) == 1

    def read_values(self, sheet: str) -> Iterator[list[object]]:
        from python_calamine import CalamineError, CalamineWorkbook

        try:
            with CalamineWorkbook.from_filelike(io.BytesIO(self.data)) as book:
                found = book.get_sheet_by_name(sheet, load_merged_cells=False)
                # Row by row, as converting all at once would keep a window's thread waiting.
                margin: list[object] = [""] * (found.start[1] if found.start else 0)
                yield from ([*margin, *row] for row in (found.iter_rows() if found.start else ()))
        except CalamineError as error:
            raise UnreadableFile(f"{self.name} is damaged: the sheet {sheet} cannot be read ({error}).") from error
