"""A model reads what the first reading left in doubt. What it says counts only where the page bears it out."""

import json
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from ledgerhand.documents import Examiner, fetch, limits
from ledgerhand.documents.folding import fold
from ledgerhand.documents.model import Page, Source
from ledgerhand.documents.texts import laid_out
from ledgerhand.errors import LedgerhandError, Stopped
from ledgerhand.invoices.checks import check, faults
from ledgerhand.invoices.layout.dating import find_days
from ledgerhand.invoices.layout.figures import find_figures
from ledgerhand.invoices.layout.paper import CLEAR, Paper, Span
from ledgerhand.invoices.model import FIELDS, Doubt, Field, Reading, Value
from ledgerhand.invoices.values import parse_amount, parse_dates
from ledgerhand.job import Job
from ledgerhand.models.messages import Block, Model, ModelUsed, Request, picture_block, prompt, text_block, untrusted
from ledgerhand.ui import Progress
from ledgerhand.workers import Worker

ASKED = ("supplier", "number", "date", "due_date", "net", "tax", "total")
_AT_ONCE, _MOST_PAGES = 4, 6
_STRING = {"type": "string"}


def _object(properties: Mapping[str, Any]) -> Block:
    return {
        "type": "object",
        "properties": dict(properties),
        "required": list(properties),
        "additionalProperties": False,
    }


_SCHEMA = _object(
    dict.fromkeys(ASKED, _STRING)
    | {"extras": {"type": "array", "items": _object({"column": _STRING, "value": _STRING})}}
)


def is_worth_asking(reading: Reading) -> bool:
    """Hidden text and the like are for a person: their doubts are about no field."""
    return (
        bool(reading.doubts)
        and all(doubt.field for doubt in reading.doubts)
        and any(d.field in ASKED for d in reading.doubts)
    )


def read_again(
    readings: Sequence[Reading], extras: Mapping[str, str], always: bool, model: Model, job: Job, home: Path
) -> list[Reading]:
    """One call for each invoice that is sent. `extras` describes further values, by the column that they are for."""
    sent = [
        r
        for r in readings
        if r.pages and not r.rejected and all(d.field for d in r.doubts) and (always or is_worth_asking(r))
    ]
    answered: dict[object, Reading] = {}

    def ask(reading: Reading) -> None:
        try:
            answered[reading.key] = _ask(reading, extras, model, job, home)
        except Stopped:
            raise
        except (LedgerhandError, ValueError) as error:
            failed = Doubt(
                f"The model could not read it. "
                f"{error if isinstance(error, LedgerhandError) else 'Its answer was malformed.'}"
            )
            answered[reading.key] = replace(reading, doubts=(*reading.doubts, failed))
        job.emit(Progress("Asking the model", len(answered), len(sent)))

    with ThreadPoolExecutor(_AT_ONCE, "ledgerhand-second-reader") as pool:
        list(pool.map(ask, sent))
    return [answered.get(reading.key, reading) for reading in readings]


def _ask(reading: Reading, extras: Mapping[str, str], model: Model, job: Job, home: Path) -> Reading:
    numbers = (
        reading.pages if len(reading.pages) <= _MOST_PAGES else (*reading.pages[: _MOST_PAGES - 2], *reading.pages[-2:])
    )
    with Worker(job) as worker:
        pages, pictures = worker.call(_pages, reading.source, numbers, home, seconds=limits.PAGE_SECONDS * len(numbers))
    text = untrusted("\n\n".join(map(laid_out, pages)))
    columns = untrusted(json.dumps(extras, ensure_ascii=False))
    wish = f"Further columns, with what each is for:\n{columns}\nThe schema: {json.dumps(_SCHEMA)}"
    request = Request(
        prompt("second_reader"),
        [{"role": "user", "content": [*pictures, text_block(f"{text}\n{wish}")]}],
        schema=_SCHEMA,
    )
    reply = model.reply(request, job)
    job.emit(
        ModelUsed(
            reply.usage,
            f"{reading.source.name}, {'page' if len(numbers) == 1 else 'pages'} {', '.join(map(str, numbers))}",
        )
    )
    answer = json.loads(reply.json_text) if reply.stop_reason == "end_turn" else None
    if not isinstance(answer, dict):
        raise ValueError(reply.stop_reason)
    return _with_answer(reading, answer, Paper(pages), extras)


def _pages(source: Source, numbers: Sequence[int], home: Path) -> tuple[list[Page], list[Block]]:
    with closing(Examiner(fetch(source), home)) as examiner:
        return [examiner.page(number) for number in numbers], [
            picture_block(examiner.draw(number, 1.8)) for number in numbers
        ]


def _with_answer(reading: Reading, answer: Mapping[str, Any], paper: Paper, extras: Mapping[str, str]) -> Reading:
    fields, outdated = dict(reading.fields), set(faults(reading))
    doubts = [doubt for doubt in reading.doubts if doubt not in outdated]
    said = {
        name: found
        for name in ASKED
        if (found := _on_the_page(name, str(answer.get(name) or "").strip(), paper, reading))
    }
    net, tax, total = (said[name].value if name in said else None for name in ("net", "tax", "total"))
    adds_up = isinstance(net, Decimal) and isinstance(tax, Decimal) and net + tax == total
    for name, found in said.items():
        old = fields.get(name)
        agrees = old is not None and _is_same(name, old.value, found.value)
        if old and old.sure and not agrees:
            doubts.append(
                Doubt(
                    f"The {FIELDS[name].label.lower()} was read as {old.value}, but the model reads {found.value}.",
                    name,
                )
            )
        elif not (old and old.sure):
            # An amount needs the sum or a second reading behind it. A word that OCR is unsure of needs the latter.
            sure = agrees or (adds_up if FIELDS[name].type is Decimal else found.sure)
            fields[name] = replace(found, sure=sure)
            doubts = [doubt for doubt in doubts if doubt.field != name]
            doubts += (
                []
                if sure
                else [Doubt(f"Only the model reads {found.value} as the {FIELDS[name].label.lower()}.", name)]
            )
    given = answer.get("extras")
    wanted = (
        (str(e.get("column")), str(e.get("value") or "").strip())
        for e in (given if isinstance(given, list) else ())
        if isinstance(e, dict)
    )
    more = {
        column: span.field(span.text, True)
        for column, text in wanted
        if column in extras
        for span in list(_spans(text, paper))[:1]
    }
    moved = any(fields[name].value != reading.value(name) for name in ("net", "tax", "total") if name in fields)
    return check(
        replace(
            reading,
            fields=fields,
            doubts=tuple(doubts),
            extras={**reading.extras, **more},
            taxes=() if moved else reading.taxes,
        )
    )


def _on_the_page(name: str, text: str, paper: Paper, reading: Reading) -> Field | None:
    value: Value | None = text
    if FIELDS[name].type is Decimal:
        amount = parse_amount(text)
        figures = [
            figure
            for figure in find_figures(paper)
            if amount is not None and figure.size == abs(amount) and not figure.is_percent
        ]
        spans = [figure.span for figure in reversed(figures)]
        value = (
            figures and (-figures[0].size if reading.value("kind") == "credit_note" else figures[-1].value)
        ) or None
    elif FIELDS[name].type is date:
        # The page does not tell a model which of 03/04 is the day, any more than it tells us.
        meanings, day_first = parse_dates(text), reading.clues and reading.clues.day_first
        days = [
            day
            for day in find_days(paper)
            if set(meanings) & set(day.printed.meanings) and not (day.is_ambiguous and day_first is None)
        ]
        spans, value = [day.span for day in days], days[0].read(day_first is not False) if days else None
    else:
        spans = list(_spans(text, paper))
    return spans[0].field(value, spans[0].confidence >= CLEAR) if spans and value else None


def _spans(text: str, paper: Paper) -> Iterator[Span]:
    """Where it stands as whole words."""
    wanted = " ".join(fold(text).split())
    for phrase in paper.phrases if wanted else ():
        start = phrase.plain.find(wanted)
        edges = phrase.plain[max(start - 1, 0) : start] + phrase.plain[start + len(wanted) : start + len(wanted) + 1]
        if start >= 0 and not any(sign.isalnum() or sign in "-/" for sign in edges):
            yield Span(phrase, start, start + len(wanted))


def _is_same(name: str, one: Value, other: Value) -> bool:
    short, long = sorted((fold(str(one)).rstrip("."), fold(str(other)).rstrip(".")), key=len)
    return one == other or (short in long if name == "supplier" else isinstance(one, str) and short == long)
