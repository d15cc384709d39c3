"""A workbook while it is being edited, with the record of what was written and which rows moved."""

from collections import defaultdict

from ledgerhand.errors import Refused
from ledgerhand.job import Job
from ledgerhand.workbook.addresses import Area, parse_area
from ledgerhand.workbook.book import Workbook
from ledgerhand.workbook.editing.move import Move
from ledgerhand.workbook.result import earlier_row
from ledgerhand.workbook.sheet import Sheet

Place = tuple[int, int]  # row and column
SHEET_ORDER = """
    sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetCalcPr sheetProtection protectedRanges scenarios
    autoFilter sortState dataConsolidate customSheetViews mergeCells phoneticPr conditionalFormatting
    dataValidations hyperlinks printOptions pageMargins pageSetup headerFooter rowBreaks colBreaks customProperties
    cellWatches ignoredErrors smartTags drawing legacyDrawing legacyDrawingHF drawingHF picture oleObjects controls
    webPublishItems tableParts extLst
    """.split()
BOOK_ORDER = """
    fileVersion fileSharing workbookPr AlternateContent revisionPtr workbookProtection bookViews sheets
    functionGroups externalReferences definedNames calcPr oleSize customWorkbookViews pivotCaches
    """.split()


class Draft:
    """Every place is in the draft's present rows."""

    def __init__(self, before: Workbook, job: Job, protect_formulas: bool) -> None:
        self.before = before
        self.book = Workbook(before.package.fork(), before.name)
        self.job = job
        self.protect_formulas = protect_formulas
        self.written: dict[str, set[Place]] = defaultdict(set)
        self.appended: list[tuple[str, int]] = []
        self.shifts: list[tuple[str, int, int]] = []

    def record(self, move: Move) -> None:
        if move.count:
            self.shifts.append((move.sheet, move.first, move.count))
            moved = ((move.row(row), column) for row, column in self.written[move.sheet])
            self.written[move.sheet] = {(row, column) for row, column in moved if row}
            rows = ((sheet, move.row(row) if sheet == move.sheet else row) for sheet, row in self.appended)
            self.appended = [(sheet, row) for sheet, row in rows if row]
            self.drop_calculation_order()
        for sheet in self.book.sheets:
            sheet.forget()

    def earlier_row(self, sheet: str, row: int) -> int | None:
        return earlier_row(self.shifts, sheet, row)

    def drop_calculation_order(self) -> None:
        """Excel works it out anew, and would call the file damaged if it listed a cell that has no formula."""
        self.book.package.discard(self.book.part, "calcChain")

    def widen(self, sheet: Sheet, area: Area) -> None:
        """Some readers stop at the stated dimension."""
        stated = sheet.frame.find("{*}dimension")
        if stated is not None and stated.get("ref"):
            old = parse_area(stated.get("ref", ""))
            new = Area(*map(min, old[:2], area[:2]), *map(max, old[2:], area[2:]))
            if new != old:
                self.book.package.edit(sheet.part)
                stated.set("ref", str(new))

    def refusal(self, sheet: Sheet, area: Area | None, cause: str) -> Refused:
        place = f"{sheet.name}!{area}" if area else sheet.name
        return Refused(f"{place} in {self.book.name} {cause}. Nothing was written.")
