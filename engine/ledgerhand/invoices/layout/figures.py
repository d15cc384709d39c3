"""Every number on the pages that could be an amount, with what its label and its column's header call it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import combinations, groupby
from operator import attrgetter

from ledgerhand.documents.lines import Line, Phrase
from ledgerhand.invoices.layout.paper import DIGIT, Paper, Span, has_words, whole
from ledgerhand.invoices.layout.words import Meaning
from ledgerhand.invoices.values.amounts import parse_digits
from ledgerhand.invoices.values.currencies import SIGNS, currency_codes
from ledgerhand.invoices.values.dates import find_dates
from ledgerhand.invoices.values.locales import locales

_NUMBER = re.compile(
    r"(?<![\d/])(?<!\d[.,:-])"
    r"(?:[1-9]\d{0,2}(?:[ .,']\d{3}|,\d\d(?=(?:,\d\d)*,\d{3}))++|\d++)"
    r"(?:[.,]\d{1,5}+| [.,]\d\d|(?<=\d)[.,] \d\d(?![\d.,]))?"
    r"(?![\d/]|[.,:-]\d)",
    re.ASCII,
)
_SIGN = r"[a-z]{0,3}\$|[€£¥₹₩₺₪₱฿₫₦₴₽]|(?<![a-z])[a-z]{2,5}\.?"
_SIGN_BEFORE = re.compile(rf"({_SIGN})[ :]?[-(]? ?$")
_SIGN_AFTER = re.compile(rf"(?:[.,]--?|/-)?[-)]? ?({_SIGN})(?![a-z])")
_MINUS_BEFORE = re.compile(r"(?:^|[^\w-]|(?<=[a-z]) )(?:- ?\W?|-[a-z]{2,3} ?)$|^\W{0,2}- ?$|\w-$")
_MINUS_AFTER = re.compile(r" ?[€£$]? ?(?:-(?![-\w])(?! \w)|cr\b)")
_CENTS = re.compile(r"\d([.,])\d\d(?![\d.,])")
_NOISE = re.compile(r"\d\d?:\d\d(?::\d\d)?|\b[a-z]{2}\d\d(?: ?[a-z\d]{4}){3,7}(?: ?\d{1,3})?\b|\+\d[\d ()-]{8,}")
_BARE = re.compile(r"\d{1,6}(?:[.,]\d\d)?|[1-9]\d{0,2}(?:,\d{3}\.|\.\d{3},)\d\d", re.ASCII)
_RATE = re.compile(r"(\d\d?(?:[.,]\d\d?)?) ?%", re.ASCII)
_TWO_CENTS = Decimal("0.02")
# The idea that settles a label, in order. A role's weight says how surely the label means it.
_SET_APART = ("carried", "change", "withheld", "rounding")


@dataclass(eq=False, slots=True)
class Figure:
    span: Span
    size: Decimal  # without its sign
    negative: bool
    is_money: bool  # it has cents or a currency
    is_percent: bool
    currency: tuple[str, ...]
    label: str = ""
    role: str = ""  # "total", "due", "net", "subtotal", "tax", "paid", "tender", "discount", "charge", ...
    weight: float = 0
    by_header: bool = False  # its role comes from its column
    in_an_item: bool = False  # its line has a quantity, a price and their product

    @property
    def value(self) -> Decimal:
        return -self.size if self.negative else self.size

    @property
    def line(self) -> Line:
        return self.span.phrase.line


def find_figures(paper: Paper) -> list[Figure]:
    marks = Counter(_CENTS.findall(paper.plain))
    mark = marks.most_common(1)[0][0] if marks else None
    figures = []
    headers: dict[Phrase, str] = {}
    for line, phrases in groupby(paper.with_digits, attrgetter("line")):
        signs = _signs_standing_alone(line)
        own = [figure for phrase in phrases for figure in _in_phrase(phrase, mark, signs.get(phrase, ()))]
        several = len(own) > 1 and len({(figure.span.phrase, figure.span.end) for figure in own if figure.is_money}) > 1
        is_item = len(own) > 2 and _is_an_item(own)
        for figure in own:
            figure.in_an_item = is_item
            if figure.is_money or not (figure.is_percent or line.is_priced):  # A quantity needs no name.
                _name(paper, figure, own, several, headers)
        figures += own
    return figures


@lru_cache(maxsize=4096)
def currency_in(sign: str, printed: str) -> tuple[str, ...]:
    """A code counts only in capitals, as "all" and "try" are words too."""
    sign = sign.rstrip(".")
    if sign == "fr" and "Fr" not in printed:  # FR begins a French VAT number.
        return ()
    if sign in SIGNS:
        return SIGNS[sign]
    return currency_codes(sign) if sign.upper() in locales().codes and sign.upper() in printed else ()


@lru_cache(maxsize=4096)
def role_of(meaning: Meaning) -> tuple[str, float]:
    has = meaning.has
    doubt = min(meaning.strange, 4) * 0.4
    if not meaning.ideas or meaning.strange > 6:
        return "", 0
    summed = has("total", "grand")
    if has("rounding") and has("grand", "with") and has("total", "amount"):
        return "total", 4 - doubt
    if role := next((idea for idea in _SET_APART if has(idea)), None):
        return role, 3 - doubt
    if has("count", "price", "other", "number", "date", "page", "related", "days") and not (
        summed and has("with", "without", "gross", "net", "pay")
    ):
        return "other", 1
    if has("without") or (has("net", "base") and not has("with", "pay", "gross")):
        return "net", 2 + has("total", "without", "amount") + has("invoice") * 0.5 - doubt
    if has("gross") or (has("with", "grand") and has("total", "amount", "pay") and not has("discount")):
        return "total", 3 + summed * 0.5 + has("grand") * 0.5 - doubt
    if has("tax"):
        return "tax", 2.5 + has("total", "amount") * 0.5 - doubt
    if role := next((idea for idea in ("discount", "charge", "subtotal") if has(idea)), None):
        return role, 2 - doubt
    if has("pay") or (has("due") and has("total", "amount")):
        return "due", 2.5 + summed * 0.5 - doubt
    if has("paid", "tender"):
        return "paid" if has("paid") else "tender", 2 - doubt
    if summed or (has("invoice", "credit") and has("amount")):
        return "total", 2.5 + has("grand", "invoice", "credit", "document") - doubt
    return ("total", 1 - doubt) if has("amount") and not meaning.strange else ("", 0)


def _in_phrase(phrase: Phrase, mark: str | None, beside: tuple[str, ...]) -> Iterator[Figure]:
    if _BARE.fullmatch(phrase.plain) and (size := parse_digits(phrase.plain, mark)) is not None:  # as most are
        yield Figure(whole(phrase), size, False, bool(beside) or not phrase.plain.isdigit(), False, beside)
        return
    if (rate := _RATE.fullmatch(phrase.plain)) and (size := parse_digits(rate[1], mark)) is not None:
        yield Figure(Span(phrase, 0, rate.end(1)), size, False, False, True, ())
        return
    plain = _NOISE.sub(lambda noise: "~" * len(noise[0]), phrase.plain)
    for printed in find_dates(plain) if len(plain) > 5 else ():
        plain = plain[: printed.start] + "~" * (printed.end - printed.start) + plain[printed.end :]
    for found in _NUMBER.finditer(plain):
        # "2 250.00" can be a quantity and an amount. Both readings go on, and arithmetic chooses.
        starts = [found.start()]
        if spaced := re.match(r"\d{1,3} (?=[1-9]\d\d)", found[0]):
            starts.append(found.start() + spaced.end())
        for start in starts:
            digits = plain[start : found.end()]
            if " " in digits:
                digits = re.sub(r" ?([.,]) ?", r"\1", digits)
            size = parse_digits(digits, mark) if len(digits) < 20 else None
            if size is not None and (figure := _figure(Span(phrase, start, found.end()), plain, size, beside)):
                yield figure


def _figure(span: Span, plain: str, size: Decimal, beside: tuple[str, ...]) -> Figure | None:
    phrase = span.phrase
    before, after = plain[max(span.start - 12, 0) : span.start], plain[span.end : span.end + 12]
    if after.lstrip().startswith("%"):
        return Figure(span, size, False, False, True, ())
    signs = (_SIGN_BEFORE.search(before), _SIGN_AFTER.match(after))
    currency = next((codes for sign in signs if sign and (codes := currency_in(sign[1], phrase.text))), ())
    if not currency and not (before + after).strip("-() "):
        currency = beside
    decimals = -int(size.as_tuple().exponent)
    glued = before[-1:].isalpha() or (after[:1].isalpha() and decimals != 2)
    if glued and not currency and not (decimals == 2 and len(re.findall(r"[a-z]*$", before)[0]) != 2):
        return None
    bracketed = bool(re.search(r"\(\W?[a-z]{0,3} ?$", before) and re.match(r" ?\W?\)", after)) and decimals == 2
    negative = bracketed or bool(_MINUS_BEFORE.search(before) or _MINUS_AFTER.match(after))
    return Figure(span, size, negative and bool(size), decimals == 2 or bool(currency), False, currency)


def _signs_standing_alone(line: Line) -> dict[Phrase, tuple[str, ...]]:
    """The currency of each phrase that has nothing but a sign next to it. One on the left comes first."""
    found: dict[Phrase, tuple[str, ...]] = {}
    for at, sign in enumerate(line.phrases):
        if (
            len(sign.plain) < 5
            and not sign.plain[0].isdigit()
            and (codes := currency_in(sign.plain.strip(" :"), sign.text))
        ):
            found = dict.fromkeys(line.phrases[max(at - 1, 0) : at + 2], codes) | found
    return found


def _name(paper: Paper, figure: Figure, on_line: list[Figure], several: bool, headers: dict[Phrase, str]) -> None:
    figure.label, is_first = _label(paper, figure, on_line)
    role, weight = role_of(meaning := paper.meaning(figure.label))
    if role and not is_first:
        weight -= 0.5
    if figure.in_an_item and (role == "tax" or meaning.strange):
        role, weight = "", 0
    if figure.is_money and (several or not role or weight < 1):
        header = headers[figure.span.phrase] = _header(paper, figure, headers)
        above, strength = role_of(paper.meaning(header))
        # In a row of totals, the column says which total it is. In a row of items, it says little.
        if above in ("net", "tax", "total", "due", "subtotal", "paid") and (
            role in ("", "total", "tax", "other") or weight < 1
        ):
            described = bool(figure.label) and role not in ("total", "tax") and meaning.strange > 0
            if not (above == "total" and strength <= 1 and role):
                figure.label = figure.label if role or described else header
                role, weight, figure.by_header = (
                    above,
                    strength - (2 if described else 0.3 if role == "total" else 0.7),
                    True,
                )
            elif several and not is_last_money(figure, on_line):
                role, weight = "net", 1
    if figure.span.start and any(
        other.span.end == figure.span.end
        and other.span.start < figure.span.start
        and other.span.phrase is figure.span.phrase
        for other in on_line
    ):
        weight *= 0.4  # the tail of "2 250.00"
    figure.role, figure.weight = (role, weight) if weight > 0 else ("", 0)


def _is_an_item(on_line: list[Figure]) -> bool:
    """As in "Chair | 4 | 50.00 | VAT 20% | 200.00", where the words to its left are another column and no label."""
    sizes = [other.size for other in on_line if not other.is_percent][-7:]
    return any(last and abs(one * other - last) < _TWO_CENTS for one, other, last in combinations(sizes, 3))


def is_last_money(figure: Figure, on_line: list[Figure]) -> bool:
    return not any(other.is_money for other in on_line[on_line.index(figure) + 1 :])


def _label(paper: Paper, figure: Figure, on_line: list[Figure]) -> tuple[str, bool]:
    """The nearest words to its left, and whether no other amount stands between."""
    span = figure.span
    is_first, label = True, ""
    amounts = [other.span for other in on_line if other.is_money]
    for phrase, end in (
        (span.phrase, span.start),
        *((other, len(other.plain)) for other in paper.left_of(span.phrase)),
    ):
        if not (is_first or has_words(phrase.plain)):
            continue
        cuts = [other for other in amounts if other.phrase is phrase and other.end <= end]
        if not has_words(phrase.plain):  # as most in a row of items
            is_first &= not cuts
            continue
        for start, stop in zip(
            [cut.end for cut in reversed(cuts)] + [0], [end] + [cut.start for cut in reversed(cuts)], strict=True
        ):
            words = _without_currency(phrase.plain[start:stop], phrase.text)
            meaning = paper.meaning(words)
            # "VAT 20% on | 250.00" and "Total | incl. VAT" go on further left.
            if (
                has_words(words)
                and not label
                and (meaning.only("on", "with", "without", "rate") or (len(words) < 4 and not meaning.ideas))
            ):
                label = words
            elif has_words(words) and meaning:
                return f"{words} {label}".strip(), is_first
            is_first &= not start
    return label, is_first


@lru_cache(maxsize=4096)
def _without_currency(plain: str, printed: str) -> str:
    return re.sub(_SIGN + r"(?![a-z])", lambda sign: "" if currency_in(sign[0], printed) else sign[0], plain).strip(
        " :.-=()*"
    )


def _header(paper: Paper, figure: Figure, known: dict[Phrase, str]) -> str:
    """The words over its column, past the other figures in it."""
    box, header = figure.span.box, ""
    for count, phrase in enumerate(paper.column(figure.span, -1)):
        if not header and phrase in known:
            return known[phrase]
        words = _without_currency(paper.part_over(phrase, box), phrase.text)
        if count > 12 or (header and DIGIT.search(words)):
            break
        if has_words(words) and not _CENTS.search(words):
            meaning = paper.meaning(words)
            if header:  # the upper line of two
                return (
                    f"{words} {header}"
                    if not meaning.strange
                    and paper.meaning(header).only("amount", "tax", "net", "gross", "without", "with")
                    else header
                )
            header = words
            if not meaning.only("amount", "tax", "net", "gross", "without", "with"):
                break
    return header
