"""Text for a terminal. Results go to standard output, and everything else to standard error."""

import sys
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from ledgerhand.models import Usage

DONE, FAILED, NEEDS_A_PERSON = 0, 1, 3
# A document could otherwise send the terminal commands, or turn a line around.
_CONTROLS = dict.fromkeys(
    [*range(10), *range(11, 32), *range(127, 160), *range(0x202A, 0x202F), *range(0x2066, 0x206A)], " "
)


def harmless(text: str) -> str:
    return text.translate(_CONTROLS)


def say(text: str) -> None:
    print(harmless(text), file=sys.stderr)


def show(text: str) -> None:
    print(harmless(text))


def usage_text(usage: "Usage") -> str:
    cost = "price unknown" if usage.cost is None else f"${usage.cost:.4f}"
    return f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out, {cost}"


def show_table(
    headers: Sequence[str], rows: Iterable[Sequence[str]], right: Collection[str] = (), file: TextIO | None = None
) -> None:
    """Fitted to a terminal, and one line for each row anywhere else. `right` names the columns of figures."""
    file = file or sys.stdout
    cleaned = [[" ".join(harmless(cell).split()) for cell in row] for row in rows]
    if file.isatty():
        _draw(headers, cleaned, right, file)
        return
    widths = [max(map(len, column)) for column in zip(headers, *cleaned, strict=True)]
    for row in (headers, *cleaned):
        cells = zip(headers, widths, row, strict=True)
        line = "  ".join(cell.rjust(width) if name in right else cell.ljust(width) for name, width, cell in cells)
        print(line.rstrip(), file=file)


def _draw(headers: Sequence[str], rows: Iterable[Sequence[str]], right: Collection[str], file: TextIO) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name in headers:
        table.add_column(name, justify="right" if name in right else "left", no_wrap=name in right, overflow="fold")
    for row in rows:
        table.add_row(*row)
    Console(file=file, markup=False, emoji=False, highlight=False).print(table)
