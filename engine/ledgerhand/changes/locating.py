"""Where the rows and cells that a change wrote are now."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from ledgerhand.changes.journal import Journal, standing
from ledgerhand.changes.model import BookedRow
from ledgerhand.changes.trace import mark_of
from ledgerhand.workbook import Sheet, Workbook

_HEADER_DRIFT = 200


class Found(NamedTuple):
    sheet: str
    row: int | None
    exact: bool  # every value that was written is still there
    columns: Mapping[int, int]
    header_row: int
    written: Mapping[str, Any]  # the row's entry in the trace


class Finder:
    """No row is given out twice."""

    def __init__(self, workbook: Workbook) -> None:
        self._workbook = workbook
        self._taken: set[tuple[str, int]] = set()
        self._rows_by_mark = cache(self._index)

    def lists(self, lists: Iterable[Mapping[str, Any]]) -> list[Found]:
        """One for each appended row. Exact matches go first, so that an edited row cannot take another's place."""
        found = [self._place(written, self._exact) for entry in lists for written in self._in_list(entry)]
        return [place if place.row else self._place(place, self._edited)._replace(exact=False) for place in found]

    def row_with(self, sheet: Sheet, row: int, values: Mapping[int, str]) -> list[int]:
        """The rows that hold all of these values. If `row` is one of them, only that."""
        if self._matches(sheet, row, values) == len(values):
            return [row]
        rarest = min((self._rows_by_mark(sheet, column).get(mark, []) for column, mark in values.items()), key=len)
        return [other for other in rarest if self._matches(sheet, other, values) == len(values)]

    def _in_list(self, entry: Mapping[str, Any]) -> Iterator[Found]:
        named = self._workbook.find_sheet(entry["sheet"])
        headings = [(sheet, *self._heading(sheet, entry)) for sheet in ([named] if named else self._workbook.sheets)]
        for written in entry["rows"]:
            # A renamed sheet is known by its rows.
            places = [
                Found(sheet.name, None, True, columns, top, written) for sheet, top, columns in headings if columns
            ]
            holding = (place for place in places if len(places) == 1 or self._exact(place))
            yield next(holding, Found(entry["sheet"], None, False, {}, 0, written))

    def _heading(self, sheet: Sheet, entry: Mapping[str, Any]) -> tuple[int, dict[int, int]]:
        headers: dict[int, str] = dict(entry["headers"])
        wanted = set(headers.values()) - {""}
        rows = sheet.values()
        near = sorted(
            range(min(entry["header_row"] + _HEADER_DRIFT, len(rows))), key=lambda at: abs(at + 1 - entry["header_row"])
        )
        best = max(near, key=lambda at: len(wanted.intersection(map(mark_of, rows[at]))), default=None)
        now = [] if best is None else [mark_of(cell) for cell in rows[best]]
        if best is None or len(wanted.intersection(now)) * 2 < len(wanted):
            same_sheet = sheet.name.lower() == entry["sheet"].lower()
            return entry["header_row"], {column: column for column in headers if same_sheet}
        columns: dict[int, int] = {}
        offset = 0  # A renamed or nameless column has moved as its neighbour has.
        for column, header in headers.items():
            places = [at for at, text in enumerate(now, 1) if text == header and header and at not in columns.values()]
            offset = min(places, key=lambda at: abs(at - column - offset)) - column if places else offset
            columns[column] = column + offset
        return best + 1, columns

    def _place(self, place: Found, candidates: Any) -> Found:
        free = [row for row in candidates(place) if (place.sheet, row) not in self._taken] if place.columns else []
        if not free:
            return place
        self._taken.add((place.sheet, free[-1]))
        return place._replace(row=free[-1])

    def _exact(self, place: Found) -> list[int]:
        sheet, values = self._workbook.sheet(place.sheet), self._values(place)
        row = place.written["row"]
        return self.row_with(sheet, 0 if (place.sheet, row) in self._taken else row, values) if values else []

    def _edited(self, place: Found) -> list[int]:
        """A row that still has most of the values, and among them one that no other row has."""
        sheet, values = self._workbook.sheet(place.sheet), self._values(place)
        holders = (self._rows_by_mark(sheet, column).get(mark, []) for column, mark in values.items())
        unique = Counter(rows[0] for rows in holders if len(rows) == 1)
        return [row for row, _ in unique.most_common(1) if self._matches(sheet, row, values) * 2 >= len(values)]

    @staticmethod
    def _values(place: Found) -> dict[int, str]:
        return {place.columns[column]: mark for column, mark in place.written["values"]}

    @staticmethod
    def _matches(sheet: Sheet, row: int, values: Mapping[int, str]) -> int:
        rows = sheet.values()
        cells = rows[row - 1] if 0 < row <= len(rows) else []
        return sum(0 < column <= len(cells) and mark_of(cells[column - 1]) == mark for column, mark in values.items())

    @staticmethod
    def _index(sheet: Sheet, column: int) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = defaultdict(list)
        for number, row in enumerate(sheet.values(), 1):
            if 0 < column <= len(row):
                rows[mark_of(row[column - 1])].append(number)
        return rows


def booked_rows(journal: Journal, workbook: Workbook) -> list[BookedRow]:
    records = journal.records()
    left = standing(records)
    wanted, lists = [], []
    for record in (record for record in records if record.rows and record.id in left):
        notes, index = journal.notes(record), 0
        for entry in (journal.part(record, "trace") or {}).get("lists", ()):
            numbered = [(at, row) for at, row in enumerate(entry["rows"], index) if at not in left[record.id]]
            index += len(entry["rows"])
            lists.append(entry | {"rows": [row for _, row in numbered]})
            wanted += [(record.id, at, notes[at]) for at, _ in numbered]
    return [
        BookedRow(*which, found.sheet, found.row, not found.exact, found.columns)
        for which, found in zip(wanted, Finder(workbook).lists(lists), strict=True)
    ]
