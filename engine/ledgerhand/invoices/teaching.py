"""Applying what corrections have taught to a supplier's next invoice."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

from ledgerhand.invoices.lessons import Lesson, Place
from ledgerhand.invoices.model import FIELDS, HARD_TO_READ, Field, Reading, Spot, Value
from ledgerhand.invoices.values import currency_codes, parse_amount, parse_dates

_NEAR = 12  # points


def taught(reading: Reading, lesson: Lesson) -> Reading:
    """The sums are checked afterwards, as for any reading."""
    settled: dict[str, Field] = {}
    supplier, currency = reading.fields.get("supplier"), reading.fields.get("currency")
    if lesson.supplier:
        settled["supplier"] = (
            replace(supplier, value=lesson.supplier, sure=True) if supplier else Field(lesson.supplier, True)
        )
    if lesson.currency and not (currency and currency.sure):
        shared = (
            currency
            and currency.box
            and not any(
                {currency.value, lesson.currency} <= set(currency_codes(sign)) for sign in ("$", "kr", "rs", "¥")
            )
        )
        settled |= {} if shared else {"currency": Field(lesson.currency, True)}
    for name, place in lesson.places.items():
        spot = _spot_at(place, reading, FIELDS[name].type)
        if spot and (value := _value(spot, reading, FIELDS[name].type)) is not None:
            read = reading.fields.get(name)
            # Where the page is hard to read, knowing the place does not make the value sure.
            if not (
                read
                and read.value == value
                and any(d.field == name and d.reason.endswith(HARD_TO_READ) for d in reading.doubts)
            ):
                settled[name] = Field(value, True, spot.page, spot.box)
    if not settled:
        return reading
    amounts_moved = any(
        name in settled and settled[name].value != reading.value(name) for name in ("net", "tax", "total")
    )
    return replace(
        reading,
        fields={**reading.fields, **settled},
        doubts=tuple(doubt for doubt in reading.doubts if doubt.field not in settled),
        taxes=() if amounts_moved else reading.taxes,
    )


def _spot_at(place: Place, reading: Reading, kind: type[Value]) -> Spot | None:
    """With the same label, or with none at the same place. Of several, only one that is right there."""
    spots = list(reading.clues.spots if reading.clues else ())
    labelled = [spot for spot in spots if spot.label == place.label and _value(spot, reading, kind) is not None]
    near = [
        spot
        for spot in labelled
        if abs(spot.box.top - place.box.top) < _NEAR
        and spot.box.left < place.box.right
        and place.box.left < spot.box.right
    ]
    usable = labelled if place.label and len({spot.text for spot in labelled}) == 1 else near
    return usable[-1] if len({spot.text for spot in usable}) == 1 else None


def _value(spot: Spot, reading: Reading, kind: type[Value]) -> Value | None:
    if kind is Decimal:
        amount = parse_amount(spot.text)
        return -amount if amount and reading.value("kind") == "credit_note" else amount
    if kind is date:
        days, day_first = parse_dates(spot.text), reading.clues and reading.clues.day_first
        return (
            None if not days or (len(days) > 1 and day_first is None) else days[-1] if day_first is False else days[0]
        )
    return spot.text
