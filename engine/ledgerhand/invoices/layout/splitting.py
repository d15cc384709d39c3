"""Which pages of a file belong to which invoice."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from ledgerhand.documents.folding import letters
from ledgerhand.documents.lines import Line, lines_of
from ledgerhand.documents.model import Page
from ledgerhand.invoices.layout import numbers
from ledgerhand.invoices.layout.dating import find_days
from ledgerhand.invoices.layout.figures import find_figures
from ledgerhand.invoices.layout.kinds import BOOKED, NOT_BOOKED, titles
from ledgerhand.invoices.layout.paper import Paper

_PAGE_NUMBER = re.compile(r"\b(?:page|seite|blatt|pagina|pag|blad|strona)\W{0,3}(\d{1,3})\b")
_PROMINENT = 4.0


class _Sheet:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.lines = lines_of(page.words, page.number)
        self._paper = Paper([page], [self.lines])
        self.title = next(iter(titles(self._paper)), None)

    @cached_property
    def number(self) -> str:
        paper, is_credit = self._paper, bool(self.title and self.title.kind == "credit")
        scored = [
            (numbers.score_of(code, paper, is_credit), -at, code) for at, code in enumerate(numbers.find_codes(paper))
        ]
        score, _, code = max(scored, default=(0, 0, None))
        return letters(code.text) if code and score > 2.4 else ""

    @cached_property
    def position(self) -> int | None:
        counted = _PAGE_NUMBER.search(self._paper.plain)
        return int(counted[1]) if counted else None

    @cached_property
    def is_complete(self) -> bool:
        totals = (figure for figure in find_figures(self._paper) if figure.is_money and not figure.by_header)
        return any(figure.role in ("total", "due") and figure.weight >= 2 for figure in totals) and bool(
            find_days(self._paper)
        )


class Part(NamedTuple):
    paper: Paper
    pages: tuple[int, ...]  # with those of what is attached to it


def split(pages: Sequence[Page]) -> list[Part]:
    if len(pages) == 1:
        return [Part(Paper(pages), (pages[0].number,))]
    groups: list[list[_Sheet]] = []
    for sheet in map(_Sheet, pages):
        if not groups or _begins_another(sheet, groups[-1]):
            groups.append([])
        groups[-1].append(sheet)
    return [_part(group) for group in groups]


def _begins_another(sheet: _Sheet, group: list[_Sheet]) -> bool:
    number = sheet.number and next(filter(None, (earlier.number for earlier in group)), "")
    if (sheet.position or 1) > 1 and number in ("", sheet.number):
        return False
    if _is_attachment(sheet):
        return False
    if number:
        return number not in sheet.number and sheet.number not in number and (bool(sheet.title) or sheet.is_complete)
    titled = sheet.title and sheet.title.kind in BOOKED
    return (
        bool(titled or sheet.page.scanned or sheet.position == 1)
        and sheet.is_complete
        and any(earlier.is_complete for earlier in group)
    )


def _is_attachment(sheet: _Sheet) -> bool:
    return bool(sheet.title and sheet.title.kind in NOT_BOOKED and sheet.title.weight >= _PROMINENT)


def _part(group: list[_Sheet]) -> Part:
    own = [sheet for sheet in group if not _is_attachment(sheet)]
    starts = (at for at, sheet in enumerate(own) if sheet.title and sheet.title.kind in BOOKED and sheet.number)
    start = next(starts, None) if not group[0].title or _is_attachment(group[0]) else 0
    if start is None and _is_attachment(group[0]):  # A quotation's later pages are no invoice either.
        own = group
    elif not own[0].title:  # nor is a covering letter
        own = own[start:]
    lines: list[list[Line]] = [sheet.lines for sheet in own]
    return Part(Paper([sheet.page for sheet in own], lines), tuple(sheet.page.number for sheet in group))
