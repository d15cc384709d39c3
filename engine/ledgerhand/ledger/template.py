"""A purchase ledger for somebody who has none."""

from ledgerhand.workbook import column_letters
from ledgerhand.workbook.edits import AddTable, Edit, Format, Formula, Freeze, SetCell

SHEET = "Purchases"
_MONEY, _DAY, _TEXT = "#,##0.00", "yyyy-mm-dd", "@"
_HEADER_ROW = 4
_COLUMNS = (
    ("Date", 12, _DAY),
    ("Supplier", 30, None),
    ("Invoice no", 17, _TEXT),
    ("Description", 38, None),
    ("Account", 11, None),
    ("Currency", 11, None),
    ("Net", 13, _MONEY),
    ("Tax", 12, _MONEY),
    ("Total", 13, _MONEY),
    ("Due date", 12, _DAY),
    ("Paid on", 12, _DAY),
    ("File", 30, None),
)


def ledger_edits() -> list[Edit]:
    edits: list[Edit] = [SetCell(SHEET, 1, 1, "Purchases"), Format(SHEET, "A1", bold=True, size=16, colour="#1F3864")]
    for index, (header, width, shown_as) in enumerate(_COLUMNS, 1):
        letters = column_letters(index)
        edits += [
            SetCell(SHEET, _HEADER_ROW, index, header),
            Format(SHEET, f"{letters}:{letters}", width=width),
            Format(SHEET, f"{letters}{_HEADER_ROW + 1}", number_format=shown_as),
        ]
    last = column_letters(len(_COLUMNS))
    edits += [AddTable(SHEET, f"A{_HEADER_ROW}:{last}{_HEADER_ROW + 1}", "Invoices"), Freeze(SHEET, _HEADER_ROW)]
    for index, (header, _, shown_as) in enumerate(_COLUMNS, 1):
        if shown_as == _MONEY:
            edits.append(SetCell(SHEET, 2, index, Formula(f"SUBTOTAL(109,Invoices[{header}])")))
    return [*edits, Format(SHEET, "G2:I2", number_format=_MONEY, bold=True), Format(SHEET, "G4:I4", align="right")]
