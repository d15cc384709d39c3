"""ironcalc, which runs in a child process because it can hang or panic. Only plain data goes in and out."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

Place = tuple[int, int, int]  # the sheet's position, row and column
Answer = tuple[str | float | bool | None, bool]  # a value, and whether it is an error
_SPARE_COLUMN = 16_384


class Sum(NamedTuple):
    formula: str
    height: int = 0  # of an array formula
    width: int = 0
    spills: bool = False  # so its size must come out as it was


class Problem(NamedTuple):
    sheets: Sequence[str]
    values: Mapping[tuple[int, int], Mapping[int, Any]]  # by sheet and column, then by row; an error as a 1-tuple
    hidden: Mapping[int, Sequence[int]]
    sums: Mapping[Place, Sum]


def solve(problems: Sequence[Problem], functions: Sequence[str]) -> tuple[list[dict[Place, Answer]], set[str]]:
    """The answers to each problem, and those of the functions that ironcalc does not know."""
    try:
        return [_solve(problem) for problem in problems], {name for name in functions if not _knows(name)}
    except BaseException as error:  # A panic is no Exception.
        raise ArithmeticError(str(error)) from error


def _solve(problem: Problem) -> dict[Place, Answer]:
    import ironcalc

    model = ironcalc.create("book")
    model.rename_sheet(0, problem.sheets[0])
    for name in problem.sheets[1:]:
        model.add_sheet(name)
    _fill(model, problem)
    sizes: dict[Place, Place] = {}
    for place, (formula, height, width, spills) in problem.sums.items():
        if not height:
            model.update_cell_with_formula(*place, f"={formula}")
            continue
        model.set_user_array_formula(*place, width, height, f"={formula}")
        if spills:
            sizes[place] = probe = (place[0], 1_048_576 - len(sizes), _SPARE_COLUMN)
            model.set_user_array_formula(*probe, 1, 1, f"=AND(ROWS({formula})={height},COLUMNS({formula})={width})")
    model.evaluate()
    return {
        cell: (model.get_cell_value(*cell), model.get_cell_type(*cell) == ironcalc.CellType.ErrorValue)
        for (sheet, row, column), (_, height, width, spills) in problem.sums.items()
        if not spills or model.get_cell_value(*sizes[sheet, row, column]) is True
        for cell in (
            (sheet, row + down, column + across) for down in range(height or 1) for across in range(width or 1)
        )
    }


def _fill(model: Any, problem: Problem) -> None:
    writers = {
        float: model.update_cell_with_number,
        str: model.update_cell_with_text,
        bool: model.update_cell_with_bool,
        tuple: lambda *cell: model.set_user_input(*cell[:3], cell[3][0]),
    }
    for (sheet, column), values in problem.values.items():
        for row, value in values.items():
            writers[type(value)](sheet, row, column, value)
    for sheet, rows in problem.hidden.items():
        for row in rows:
            model.set_row_hidden(sheet, row, True)


def _knows(function: str) -> bool:
    import ironcalc

    model = ironcalc.create("probe")
    model.update_cell_with_formula(0, 1, 1, f"={function}()")
    model.evaluate()
    return bool(model.get_cell_value(0, 1, 1) != "#NAME?")
