"""Excel tables, and the cells that a structured reference means."""

import re
from typing import NamedTuple

from ledgerhand.workbook import markup
from ledgerhand.workbook.addresses import Area, parse_area

_ITEM = re.compile(r"\[((?:'.|[^\[\]])*)\]", re.DOTALL)


class Table(NamedTuple):
    name: str
    sheet: str
    area: Area
    columns: tuple[str, ...]
    header_rows: int
    totals_rows: int
    formulas: tuple[str | None, ...]  # of the calculated columns, as they read in the first row
    part: str

    @classmethod
    def read(cls, root: markup.Element, sheet: str, part: str) -> "Table":
        columns = root.findall("{*}tableColumns/{*}tableColumn")
        return cls(
            root.get("displayName") or root.get("name", ""),
            sheet,
            parse_area(root.get("ref", "")),
            tuple(markup.decoded(column.get("name", "")) for column in columns),
            int(root.get("headerRowCount", 1)),
            int(root.get("totalsRowCount", 0)),
            tuple(column.findtext("{*}calculatedColumnFormula") or None for column in columns),
            part,
        )

    @property
    def body(self) -> Area:
        return self.area._replace(top=self.area.top + self.header_rows, bottom=self.area.bottom - self.totals_rows)

    def select(self, brackets: str) -> tuple[Area, bool] | None:
        """The cells that "[[#Totals],[Net]]" means, and whether only those in the formula's own row."""
        items = _ITEM.findall(brackets)
        special = {item.strip().lower() for item in items if item.startswith("#")}
        names = [_plain(name) for name in self.columns]
        wanted = [_plain(re.sub("'(.)", r"\1", item)) for item in items if item and not item.startswith("#")]
        if any(name not in names for name in wanted) or (special == {"#totals"} and not self.totals_rows):
            return None
        positions = [names.index(name) for name in wanted] or [0, len(names) - 1]
        area, body = self.area, self.body
        top = area.top if special & {"#all", "#headers"} else area.bottom if special == {"#totals"} else body.top
        bottom = area.bottom if special & {"#all", "#totals"} else area.top if special == {"#headers"} else body.bottom
        return Area(top, area.left + min(positions), bottom, area.left + max(positions)), "#this row" in special


def _plain(name: str) -> str:
    return " ".join(name.casefold().split())
