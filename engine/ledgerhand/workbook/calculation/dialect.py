"""Ways of adding up over several sheets, respelled so that the calculator can follow them."""

from collections.abc import Iterator, Sequence

from ledgerhand.workbook.addresses import quoted
from ledgerhand.workbook.book import Workbook
from ledgerhand.workbook.formulas.tokens import Call, Reference, Token, joined

_CONDITIONAL = ("SUMIF", "SUMIFS", "COUNTIF", "COUNTIFS")
# The calculator wants quotes around more sheet names than Excel does.
_QUOTED = """INDIRECT(IF(OR(LEFT({0})="'",ISERROR(FIND("!",{0}))),{0},"'"&SUBSTITUTE({0},"!","'!")))"""


def respelled(pieces: Sequence[Token], book: Workbook) -> str:
    return "".join(_respelled(iter(_single_marks(pieces)), book))


def _respelled(pieces: Iterator[Token], book: Workbook) -> list[str]:
    """The arguments up to the bracket that closes them, each with the comma or bracket that ends it."""
    arguments = [""]
    for piece in pieces:
        if isinstance(piece, Call) or piece in ("(", "{"):
            inner = _respelled(pieces, book)
            is_conditional = isinstance(piece, Call) and piece.function in _CONDITIONAL
            arguments[-1] += _over_sheets(piece, inner) if is_conditional else joined([piece, *inner])
        elif isinstance(piece, Reference) and ":" in piece.sheet:  # SUM(Jan:Dec!F9)
            each = [str(piece._replace(prefix=f"{quoted(sheet.name)}!")) for sheet in book.sheets_in(piece.sheet)]
            arguments[-1] += ",".join(each)
        else:
            arguments[-1] += str(piece)
            if piece in (")", "}"):
                break
            arguments += [""] * (piece == ",")
    return arguments


def _over_sheets(call: Token, arguments: list[str]) -> str:
    """SUMIF(INDIRECT(months&"!A:A"), ...) gives one sum for each sheet in the list."""
    lists, inner = {}, []
    for position, argument in enumerate(arguments):
        if argument.upper().startswith("INDIRECT(") and argument[-2:-1] == ")":
            lists[f"place_{position}"] = argument[len("INDIRECT(") : -2]
            inner.append(_QUOTED.format(f"place_{position}") + argument[-1])
        else:
            inner.append(argument)
    each = joined([call, *inner])
    return f"MAP({','.join(lists.values())},LAMBDA({','.join(lists)},{each}))" if lists else each


def _single_marks(pieces: Sequence[Token]) -> Iterator[Token]:
    for piece in pieces:
        yield from piece if isinstance(piece, str) else [piece]
