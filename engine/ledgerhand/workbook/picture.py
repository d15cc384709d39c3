"""A plain picture of a range."""

from itertools import accumulate

from PIL import Image, ImageDraw, ImageFont

from ledgerhand.workbook.addresses import Area, column_letters
from ledgerhand.workbook.sheet import Sheet

_MOST_ROWS, _MOST_COLUMNS = 60, 20
_ROW, _LETTER, _SIDE = 22, 7.5, 48  # pixels


def draw(sheet: Sheet, area: Area) -> Image.Image:
    rows = range(area.top, min(area.bottom, area.top + _MOST_ROWS - 1) + 1)
    columns = range(area.left, min(area.right, area.left + _MOST_COLUMNS - 1) + 1)
    edges = list(accumulate((round(sheet.column_width(column) * _LETTER) + 5 for column in columns), initial=_SIDE))
    image = Image.new("RGB", (edges[-1] + 1, _ROW * (len(rows) + 1) + 1), "#EEEEEE")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(13)
    for column, left, right in zip(columns, edges, edges[1:], strict=False):
        pen.text(((left + right) / 2, _ROW / 2), column_letters(column), "#555555", font, "mm")
    for line, row in enumerate(rows, 1):
        top, cells = line * _ROW, [sheet.cell(row, column) for column in columns]
        pen.text((_SIDE / 2, top + _ROW / 2), str(row), "#555555", font, "mm")
        for cell, left, right in zip(cells, edges, edges[1:], strict=False):
            pen.rectangle((left, top, right, top + _ROW), cell.style.fill or "white", "#D0D0D0")
        for cell, following, left, right in zip(cells, [*cells[1:], None], edges, edges[1:], strict=False):
            text, align = (
                " ".join(cell.text.split())[:200],
                cell.style.align or ("right" if isinstance(cell.stored, float) else "left"),
            )
            if isinstance(cell.stored, float) and font.getlength(text) > right - left:
                text = "###"
            while following and following.text and font.getlength(text) > right - left:
                text = text[:-1]
            x, anchor = {"left": (left + 3, "lm"), "center": ((left + right) / 2, "mm"), "right": (right - 3, "rm")}[
                align
            ]
            pen.text(
                (x, top + _ROW / 2),
                text,
                cell.style.colour or "black",
                font,
                anchor,
                stroke_width=0.4 * cell.style.bold,
            )
    return image
