"""What becomes of a reference when rows are inserted or deleted, or a list grows."""

from dataclasses import dataclass
from enum import Enum, auto

from ledgerhand.workbook.addresses import LAST_ROW, Area
from ledgerhand.workbook.formulas.tokens import BROKEN, Edge, Reference, Token, with_references


class Stance(Enum):
    """How something relates to the rows that it refers to, which decides whether it grows with a list."""

    FIXED = auto()  # a merge or a link: never
    RECORD = auto()  # a formula of the list's own rows: only by its absolute ranges, so a running sum stays one
    OUTSIDE = auto()  # a summary or a name: if it covers the list from top to bottom
    SERIES = auto()  # a chart's: likewise, even while that is one cell
    CLOSING = auto()  # a sum under the list: if it reaches the last row
    DRESS = auto()  # a validation or conditional format: likewise, even while that is one cell
    FRAME = auto()  # a table or filter: likewise, even while that is only the header


@dataclass(frozen=True)
class Growth:
    header_row: int
    last_row: int
    new_last_row: int
    end_row: int  # the last that belongs to the list before the move, with its prepared rows
    left: int
    right: int

    def takes(self, area: Area, stance: Stance) -> bool:
        if stance is Stance.FIXED or area.right < self.left or area.left > self.right:
            return False
        if not self.last_row <= area.bottom < self.new_last_row:
            return False
        if area.bottom == self.header_row:
            return stance in (Stance.FRAME, Stance.CLOSING)
        if stance in (Stance.CLOSING, Stance.DRESS, Stance.FRAME):
            return True
        after_opening_balance = area.top == self.header_row + 2 and area.bottom > area.top + 1
        return area.top <= self.header_row + 1 or after_opening_balance


@dataclass(frozen=True)
class Move:
    sheet: str
    first: int
    count: int  # rows inserted before `first`; if negative, rows deleted from there on
    growth: Growth | None = None
    running: frozenset[int] = frozenset()  # columns of running balances: a reference to the last one follows it

    @property
    def threshold(self) -> int:
        """Nothing changes for a reference that stays above this row."""
        return self.growth.last_row if self.growth else self.first

    def row(self, row: int) -> int | None:
        """None for a deleted one."""
        if row < self.first:
            return row
        return None if row < self.first - self.count else min(row + self.count, LAST_ROW)

    def area(self, area: Area, stance: Stance = Stance.FIXED) -> Area | None:
        top = self.row(area.top) or self.first
        bottom = LAST_ROW if area.bottom == LAST_ROW else self.row(area.bottom) or self.first - 1
        if bottom < top:
            return None
        moved = area._replace(top=top, bottom=bottom)
        return (
            moved._replace(bottom=self.growth.new_last_row)
            if self.growth and self.growth.takes(moved, stance)
            else moved
        )

    def stance_of(self, sheet: str, row: int, column: int) -> Stance:
        growth = self.growth
        if not growth or sheet != self.sheet or row <= growth.header_row:
            return Stance.OUTSIDE
        within = growth.left <= column <= growth.right
        if row > growth.end_row:
            return Stance.CLOSING if within else Stance.OUTSIDE
        return Stance.RECORD if within else Stance.OUTSIDE

    def formula(self, text: str, home: str | None, stance: Stance = Stance.OUTSIDE) -> str:
        """`home` is the sheet that a reference with no sheet means."""
        return with_references(text, lambda to: self._reference(to, stance) if self.concerns(to, home) else to)

    def concerns(self, reference: Reference, home: str | None) -> bool:
        return bool(reference.top.at) and (reference.sheet or home or "").lower() == self.sheet.lower()

    def _reference(self, to: Reference, stance: Stance) -> Token:
        area = to.area
        if not to.is_range and area.left in self.running:
            if self.growth and area.top == self.growth.last_row and stance is not Stance.RECORD:
                return to._replace(top=Edge(self.growth.new_last_row, to.top.fixed))
            if self.row(area.top) is None:
                return to._replace(top=Edge(self.first - 1, to.top.fixed))
        single = not to.is_range and stance is not Stance.SERIES
        moved = self.area(area, Stance.FIXED if single or (stance is Stance.RECORD and not to.bottom.fixed) else stance)
        if moved is None:
            return to.prefix + BROKEN
        if moved == area:
            return to
        top, bottom = sorted((to.top, to.bottom))
        is_range = to.is_range or moved.bottom > moved.top
        return to._replace(top=top._replace(at=moved.top), bottom=bottom._replace(at=moved.bottom), is_range=is_range)
