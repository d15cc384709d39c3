"""A PDF that carries its invoice as XML too: the page must say the same, and shows where each value is."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

from ledgerhand.documents.folding import letters
from ledgerhand.invoices.layout.dating import find_days
from ledgerhand.invoices.layout.figures import find_figures
from ledgerhand.invoices.layout.identities import find_iban
from ledgerhand.invoices.layout.paper import Paper, Span, whole
from ledgerhand.invoices.model import FIELDS, Doubt, Reading, Value
from ledgerhand.invoices.values.amounts import show_amount


def beside_its_page(reading: Reading, paper: Paper) -> Reading:
    figures, days = [figure for figure in find_figures(paper) if not figure.is_percent], find_days(paper)
    phrases = [(letters(phrase.text), phrase) for phrase in paper.phrases]

    def place_of(name: str, value: Value) -> Span | None:
        if isinstance(value, Decimal):
            showing = [figure for figure in figures if figure.size == abs(value)]
            best = max(
                showing, key=lambda figure: (figure.role == name, figure.weight, figure.line.index), default=None
            )
            return best.span if best else None
        if isinstance(value, date):
            return next((day.span for day in days if value in day.printed.meanings), None)
        phrase = next((phrase for text, phrase in phrases if letters(value) and letters(value) in text), None)
        start = phrase.text.find(value) if phrase else -1
        return None if phrase is None else (Span(phrase, start, start + len(value)) if start >= 0 else whole(phrase))

    places = {name: place_of(name, field.value) for name, field in reading.fields.items() if name != "kind"}
    fields = {
        name: span.field(field.value, field.sure) if (span := places.get(name)) else field
        for name, field in reading.fields.items()
    }
    doubts = list(reading.doubts)
    # A page with no figures on it is a mere cover, and contradicts nothing.
    if any(figure.is_money for figure in figures):
        for name in ("number", "date", "total"):
            value = reading.value(name)
            wrapped = isinstance(value, str) and letters(value) in paper.letters
            if value is not None and not places[name] and not wrapped and (name != "date" or days):
                shown = show_amount(value) if isinstance(value, Decimal) else value
                doubts.append(
                    Doubt(
                        f"The data inside the PDF gives {shown} as the {FIELDS[name].label.lower()}, but the page "
                        f"does not.",
                        name,
                    )
                )
        printed = find_iban(paper)
        if (
            "iban" in places
            and not places["iban"]
            and printed
            and printed.sure
            and letters(str(reading.value("iban"))) not in paper.letters
        ):
            doubts.append(
                Doubt(
                    f"The data inside the PDF gives the IBAN {reading.value('iban')}, but the page gives "
                    f"{printed.value}.",
                    "iban",
                )
            )
    return replace(reading, fields=fields, doubts=tuple(doubts), pages=tuple(page.number for page in paper.pages))
