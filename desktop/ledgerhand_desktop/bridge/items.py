"""The documents of a project, each in the group that says what it waits for."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING

from ledgerhand_desktop.bridge.wording import tr

if TYPE_CHECKING:
    from ledgerhand.invoices import Doubt, Reading
    from ledgerhand.ledger import Booked, Entry


class Group(IntEnum):
    NEEDS_YOU = 0
    READY = 1
    DUPLICATE = 2
    SET_ASIDE = 3
    LEFT_OUT = 4
    BOOKED = 5

    @property
    def title(self) -> str:
        titles = (tr("Needs you"), tr("Ready"), tr("Duplicate"), tr("Not invoices"), tr("Left out"), tr("Booked"))
        return titles[self]


@dataclass(frozen=True)
class Item:
    reading: Reading
    entry: Entry | None = None  # from the last plan, which may be for the reading as it was before a correction
    booked: Booked | None = None
    left_out: bool = False

    @property
    def key(self) -> object:
        return (self.booked.receipt_id, self.booked.indexes) if self.booked else self.reading.key

    @cached_property
    def doubts(self) -> tuple[Doubt, ...]:
        return () if self.booked else tuple(dict.fromkeys((*self.reading.doubts, *self._ledger_doubts())))

    @cached_property
    def group(self) -> Group:
        if self.booked or self.left_out:
            return Group.BOOKED if self.booked else Group.LEFT_OUT
        if self.reading.rejected:
            return Group.SET_ASIDE if self.reading.rejected == "not_invoice" else Group.NEEDS_YOU
        if self.entry and self.entry.outcome == "duplicate" and self.doubts:
            return Group.DUPLICATE
        return Group.NEEDS_YOU if self.doubts else Group.READY

    def _ledger_doubts(self) -> Iterator[Doubt]:
        """Until the next plan is in, less those that the person has dealt with."""
        planned, now = self.entry and self.entry.reading, self.reading
        for doubt in self.entry.doubts if self.entry and planned else ():
            corrected = planned and doubt.field and planned.value(doubt.field) != now.value(doubt.field)
            if planned and doubt not in planned.doubts and doubt not in now.accepted and not corrected:
                yield doubt
