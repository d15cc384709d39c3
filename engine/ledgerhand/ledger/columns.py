"""The role of each column: what its header says, confirmed or overruled by the rows beneath it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from ledgerhand.invoices import Reading
from ledgerhand.ledger.cells import as_text
from ledgerhand.ledger.headers import Meaning, Weight, meaning_of
from ledgerhand.ledger.model import Column
from ledgerhand.ledger.names import name_of, number_key
from ledgerhand.ledger.roles import AMOUNTS, CODES, DATES, MONEY, PARTIES
from ledgerhand.ledger.sample import Sample, SampleColumn, mostly
from ledgerhand.ledger.words import phrases, plain_words

_KEY_ROLES = ("date", "number", *PARTIES, *AMOUNTS, "debit", "credit")
_SUMS = (*AMOUNTS, "amount")


@dataclass
class _Guess:
    meaning: Meaning
    rows: SampleColumn
    role: str | None
    sure: bool
    foreign: bool

    @property
    def is_open(self) -> bool:
        """Neither its header nor a rule has said what it is, or that it is none of ours."""
        return self.role is None and (self.meaning.weight is Weight.UNKNOWN or self.meaning.role is not None)


def interpret(headers: Mapping[int, str], sample: Sample, invoices: Sequence[Reading]) -> tuple[Column, ...]:
    """The invoices are evidence too: a column that holds their suppliers is the supplier's."""
    guesses = {index: _first_guess(meaning_of(header), sample[index]) for index, header in headers.items()}
    _settle_expenses(guesses, sample)
    _settle_amounts(guesses, sample)
    _settle_party(guesses, invoices)
    _settle_number(guesses, invoices)
    _settle_date(guesses)
    _settle_rivals(guesses.values())
    return tuple(
        Column(
            index,
            headers[index],
            guess.role,
            guess.sure or guess.role is None,
            tuple(as_text(cell).removesuffix(" 00:00:00") for cell in guess.rows.filled[-3:]),
            guess.meaning.rate if _is_split_by_rate(guess, guesses) else None,
            guess.meaning.currencies,
            guess.foreign,
        )
        for index, guess in guesses.items()
    )


def _first_guess(meaning: Meaning, rows: SampleColumn) -> _Guess:
    role = meaning.role
    if role == "tax" and meaning.rate is None and rows.has_rates:
        role = "tax_rate"  # Arithmetic has the last word, should these be round amounts after all.
    elif role in ("tax", "tax_rate", "tax_code") and rows.has_words:
        role = "tax_code"
    elif role == "tax_code" and rows.has_rates and any(isinstance(cell, float) and cell > 9 for cell in rows.filled):
        role = "tax_rate"
    elif meaning.weight is Weight.LOOSE and mostly(_is_a_kind(as_text(cell)) for cell in rows.filled):
        role = "kind"
    elif mostly(as_text(cell).lower().endswith((".pdf", ".jpg", ".png", ".xml")) for cell in rows.filled):
        role = "source"
    elif role in (*PARTIES, "party") and rows.has_numbers:
        role = "usual"
    elif (
        (role in (*MONEY, "amount") and (rows.has_words or rows.has_dates))
        or (role in DATES and rows.has_words)
        or (role == "due_date" and rows.filled and not rows.has_dates)
        or (meaning.strange and role not in (*_KEY_ROLES, "amount"))
    ):
        role = None
    return _Guess(meaning, rows, role, not meaning.strange, meaning.foreign)


def _is_a_kind(text: str) -> bool:
    return " ".join(plain_words(text)) in phrases("kinds", "credit_note") | phrases("kinds", "invoice")


def _with_role(guesses: Mapping[int, _Guess], *roles: str) -> list[int]:
    return [index for role in roles for index, guess in guesses.items() if guess.role == role]


def _is_split_by_rate(guess: _Guess, guesses: Mapping[int, _Guess]) -> bool:
    return guess.role in AMOUNTS and (guess.role == "tax" or len(_with_role(guesses, guess.role)) > 1)


def _settle_expenses(guesses: Mapping[int, _Guess], sample: Sample) -> None:
    """An analysis book repeats each amount in the column of its category, whatever that is called."""

    def could_be(guess: _Guess) -> bool:
        unclaimed = guess.role is None or guess.meaning.strange or guess.role in ("description", "category")
        return unclaimed and not guess.rows.is_full and (guess.rows.has_numbers or not guess.rows.filled)

    used = [index for index, guess in guesses.items() if could_be(guess) and guess.rows.filled]
    wholes = [index for index in _with_role(guesses, "net", "total", "amount") if index not in used]
    if len(used) > 1 and any(sample.add_up(used, whole) for whole in wholes):
        for index, guess in guesses.items():
            beside = index - 1 in used or index + 1 in used
            if index in used or (beside and could_be(guess) and guess.meaning.weight is Weight.UNKNOWN):
                guess.role, guess.sure = "expense", True
                used.append(index)


def _settle_amounts(guesses: Mapping[int, _Guess], sample: Sample) -> None:
    _mark_foreign(guesses)
    money = [
        index
        for index, guess in guesses.items()
        if guess.meaning.rate is None and (guess.meaning.role in _SUMS or guess.is_open) and guess.role != "expense"
    ]
    for triple in sample.net_tax_total(money):
        if all(_allows(guesses[index], role) for index, role in zip(triple, ("net", "tax", "total"), strict=True)):
            for index, role in zip(triple, ("net", "tax", "total"), strict=True):
                guesses[index].role, guesses[index].sure = role, True
                guesses[index].meaning = replace(guesses[index].meaning, weight=Weight.EXACT, strange=False)
    for index in sorted(_with_role(guesses, "amount"), key=lambda index: -guesses[index].meaning.weight):
        _settle_bare_amount(index, guesses, sample)
    if not _with_role(guesses, "net", "total", "debit", "credit"):
        for guess in guesses.values():
            if guess.is_open and guess.rows.has_numbers and any(amount and amount % 1 for amount in guess.rows.amounts):
                guess.role, guess.sure = "total", False


def _allows(guess: _Guess, role: str) -> bool:
    return guess.meaning.weight < Weight.EXACT or guess.meaning.role == role


def _mark_foreign(guesses: Mapping[int, _Guess]) -> None:
    """Beside a currency column and "Amount EUR", a bare "Amount" is in the row's own currency."""
    sums = [guesses[index] for index in _with_role(guesses, *_SUMS)]
    if _with_role(guesses, "currency") and any(guess.meaning.currencies for guess in sums):
        for guess in sums:
            guess.foreign |= not guess.meaning.currencies


def _settle_bare_amount(index: int, guesses: Mapping[int, _Guess], sample: Sample) -> None:
    """ "Amount" is whichever of net and total the ledger lacks."""
    guess = guesses[index]
    unit = (guess.foreign, guess.meaning.currencies)
    beside = {other.role for other in guesses.values() if other.foreign == guess.foreign and other.sure}
    twin = any(g.meaning.role == "amount" and (g.foreign, g.meaning.currencies) != unit for g in guesses.values())
    taxes = _with_role(guesses, "tax")
    if {"net", "total"} <= beside or {"debit", "credit"} <= beside:
        guess.role = None
    elif "total" in beside and not twin:
        guess.role = "net" if guess.meaning.weight > Weight.LOOSE and not guess.meaning.strange else None
        guess.sure = bool(taxes) or "tax_rate" in beside
    elif "net" in beside or not taxes:
        guess.role = "total"
    else:
        net, gross = (sample.is_taxed(index, taxes[0], included) for included in (False, True))
        guess.role, guess.sure = "net" if net and not gross else "total", net != gross


def _settle_party(guesses: Mapping[int, _Guess], invoices: Sequence[Reading]) -> None:
    if _with_role(guesses, *PARTIES):
        for index in _with_role(guesses, "party"):
            guesses[index].role = None
        return None
    candidates = [g for g in guesses.values() if g.is_open or g.role in ("party", "description", "account")]
    candidates.sort(key=lambda guess: guess.role != "party")
    for role in PARTIES:
        names = {name_of(str(name)).key for invoice in invoices if (name := invoice.value(role))}
        for guess in candidates:
            if guess.rows.has_words and names & {name_of(as_text(cell)).key for cell in guess.rows.filled}:
                guess.role, guess.sure = role, True
                return _settle_party(guesses, invoices)
    for guess in candidates:
        if guess.role == "party" or (guess.is_open and guess.rows.has_words and guess.rows.is_full):
            guess.role, guess.sure = "supplier", guess.role == "party"
            return _settle_party(guesses, invoices)
    return None


def _settle_number(guesses: Mapping[int, _Guess], invoices: Sequence[Reading]) -> None:
    """ "No." and "Ref" can be the supplier's number or the bookkeeper's own."""
    numbers = {key for invoice in invoices if len(key := number_key(str(invoice.value("number") or ""))) > 3}
    named = any(guess.role == "number" and guess.meaning.weight > Weight.LOOSE for guess in guesses.values())
    for position, guess in enumerate(guesses.values()):
        loose = guess.role == "number" and guess.meaning.weight is Weight.LOOSE
        if not (loose or (guess.is_open and not guess.rows.has_dates)):
            continue
        texts = [as_text(cell) for cell in guess.rows.filled]
        rivals = named or len(_with_role(guesses, "number")) > loose
        small = mostly(text.isdigit() and len(text) < 5 for text in texts)
        if not named and numbers & set(map(number_key, texts)):
            guess.role, guess.sure, named = "number", True, True
            guess.meaning = replace(guess.meaning, weight=Weight.EXACT)
        elif guess.rows.counts_up and (rivals or small or _with_role(guesses, "customer") == []):
            guess.role, guess.sure = ("sequence", True) if rivals or small else ("number", False)
        elif loose and rivals and position == 0 and len(texts) < 2:
            guess.role = "sequence"


def _settle_date(guesses: Mapping[int, _Guess]) -> None:
    dated = [guess for guess in guesses.values() if guess.rows.has_dates and guess.rows.is_full]
    if not _with_role(guesses, "date"):
        stand_ins = [guesses[index] for index in _with_role(guesses, "booked_on")] or [g for g in dated if g.is_open]
        for guess in stand_ins[:1]:
            guess.role, guess.sure = "date", len(stand_ins) == 1
    elif len(dated) == 1 and dated[0].role == "date":
        dated[0].sure = True


def _settle_rivals(guesses: Collection[_Guess]) -> None:
    """Each role goes to one column. Where two have an equal claim to one that matters, the person is asked."""
    claims: dict[object, list[_Guess]] = defaultdict(list)
    for guess in guesses:
        if guess.role not in (None, "expense", "usual"):
            claims[guess.role, guess.meaning.rate, guess.meaning.currencies, guess.foreign].append(guess)
    for rivals in claims.values():
        best, *others = sorted(rivals, key=_standing, reverse=True)
        if others and best.role in _KEY_ROLES and _standing(others[0]) == _standing(best):
            best.sure = False
        for guess in others:
            guess.role = "usual" if guess.role in CODES else None


def _standing(guess: _Guess) -> tuple[bool, Weight, bool]:
    return guess.sure, guess.meaning.weight, guess.rows.is_full
