"""How cells look."""

import colorsys
import re
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property

from ledgerhand.workbook import markup
from ledgerhand.workbook.markup import Element
from ledgerhand.workbook.package import Package

SHORT_DATE = "yyyy-mm-dd"  # Excel shows built-in format 14 the way that Windows is set; here it is shown like this
_BUILT_IN = {
    0: "General", 1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?",
    13: "# ??/??", 14: SHORT_DATE, 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM",
    20: "h:mm", 21: "h:mm:ss", 22: f"{SHORT_DATE} h:mm", 37: "#,##0 ;(#,##0)", 38: "#,##0 ;[Red](#,##0)",
    39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;[Red](#,##0.00)", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0",
    48: "##0.0E+0", 49: "@",
}  # fmt: skip
# These depend on the country of whoever opens the file.
_LOCAL = (
    dict.fromkeys((5, 6, 41, 42), "#,##0")
    | dict.fromkeys((7, 8, 43, 44), "#,##0.00")
    | dict.fromkeys((*range(27, 37), *range(50, 59)), SHORT_DATE)
)
_ORDER = ("numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs", "cellStyles", "dxfs")
_LITERALS = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|General', re.IGNORECASE)
_THEME_ORDER = ("lt1", "dk1", "lt2", "dk2", *(f"accent{n}" for n in range(1, 7)), "hlink", "folHlink")
_INDEXED = ("000000", "FFFFFF", "FF0000", "00FF00", "0000FF", "FFFF00", "FF00FF", "00FFFF") * 2 + (
    "800000", "008000", "000080", "808000", "800080", "008080", "C0C0C0", "808080",
)  # fmt: skip


@dataclass(frozen=True)
class Style:
    number_format: str = "General"
    bold: bool = False
    italic: bool = False
    size: float = 11
    colour: str | None = None  # "#1F3864"
    fill: str | None = None
    align: str | None = None  # "left", "center", "right"; None goes by the kind of value
    borders: frozenset[str] = frozenset()  # of "left", "right", "top", "bottom"
    locked: bool = True

    @cached_property
    def is_date(self) -> bool:
        elapsed = re.search(r"\[[hms]+\]", self.number_format, re.IGNORECASE)
        return not elapsed and bool(re.search("[dmyhs]", _LITERALS.sub("", self.number_format), re.IGNORECASE))


class Styles:
    def __init__(self, package: Package, book: str) -> None:
        self._package = package
        self._book = book
        self._known: dict[int, Style] = {}
        self._variants: dict[object, int] = {}

    def __getitem__(self, index: int) -> Style:
        if index not in self._known:
            entry = self.entry("cellXfs", index)
            self._known[index] = Style() if entry is None else self._read(entry)
        return self._known[index]

    def entry(self, kind: str, index: int | str) -> Element | None:
        parts = self._package.related(self._book, "styles")
        entries = self._package.xml(parts[0]).find(f"{{*}}{kind}") if parts else None
        return entries[int(index)] if entries is not None and int(index) < len(entries) else None

    def with_number_format(self, index: int, code: str) -> int:
        if (index, code) not in self._variants:
            self._variants[index, code] = self.varied(index, numFmtId=self._format_id(code), applyNumberFormat=1)
        return self._variants[index, code]

    def varied(self, index: int, **attributes: object) -> int:
        entry = self.copy_of("cellXfs", index)
        entry.attrib.update({name: str(value) for name, value in attributes.items()})
        return self.register("cellXfs", entry)

    def copy_of(self, kind: str, index: int | str) -> Element:
        self._editable()
        entry = self.entry(kind, index)
        if entry is None:
            raise ValueError(f"a cell has the style {index}, which is missing")
        return deepcopy(entry)

    def register(self, kind: str, entry: Element) -> int:
        """The index of an equal entry, which is added where there is none."""
        entries = markup.ensure(self._editable(), kind, _ORDER)
        wanted = _essence(entry)
        index = next((at for at, other in enumerate(entries) if _essence(other) == wanted), len(entries))
        if index == len(entries):
            entries.append(entry)
            entries.set("count", str(len(entries)))
        return index

    def _editable(self) -> Element:
        if not self._package.related(self._book, "styles"):
            from ledgerhand.workbook.blank import add_styles

            add_styles(self._package, self._book)
        return self._package.edit(self._package.related(self._book, "styles")[0])

    def _format_id(self, code: str) -> int:
        custom = self._custom_formats()
        known = {text: number for number, text in (_BUILT_IN | custom).items()}
        if code not in known:
            known[code] = max([163, *custom]) + 1
            formats = markup.ensure(self._editable(), "numFmts", _ORDER)
            markup.add(formats, "numFmt", numFmtId=known[code], formatCode=code)
            formats.set("count", str(len(formats)))
        return known[code]

    def _custom_formats(self) -> dict[int, str]:
        roots = map(self._package.xml, self._package.related(self._book, "styles"))
        formats = (entry for root in roots for entry in root.iterfind("{*}numFmts/{*}numFmt"))
        return {int(entry.get("numFmtId", 0)): entry.get("formatCode", "") for entry in formats}

    def _read(self, entry: Element) -> Style:
        font, fill, border = (self.entry(f"{kind}s", entry.get(f"{kind}Id", 0)) for kind in ("font", "fill", "border"))
        traits = {markup.local_name(trait): trait for trait in (() if font is None else font)}
        painted = None if fill is None else fill.find("{*}patternFill[@patternType='solid']/{*}fgColor")
        alignment = entry.find("{*}alignment")
        align = None if alignment is None else alignment.get("horizontal")
        return Style(
            (_LOCAL | _BUILT_IN | self._custom_formats()).get(int(entry.get("numFmtId", 0))) or "General",
            "b" in traits and markup.is_on(traits["b"], "val", True),
            "i" in traits and markup.is_on(traits["i"], "val", True),
            float(traits["sz"].get("val", 11)) if "sz" in traits else 11,
            self._colour(traits.get("color")),
            self._colour(painted),
            align if align in ("left", "center", "right") else None,
            frozenset(
                markup.local_name(side)
                for side in (() if border is None else border)
                if side.get("style", "none") != "none"
            ),
            markup.is_on(entry.find("{*}protection"), "locked", True),
        )

    def _colour(self, element: Element | None) -> str | None:
        if element is None:
            return None
        code = element.get("rgb", "")[-6:]
        for attribute, palette in (("theme", self._theme), ("indexed", _INDEXED)):
            if (index := int(element.get(attribute, len(palette)))) < len(palette):
                code = palette[index]
        if not re.fullmatch("[0-9A-Fa-f]{6}", code):
            return None
        hue, light, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in bytes.fromhex(code)))
        tint = max(-1.0, min(1.0, float(element.get("tint", 0))))
        light = light * (1 + tint) if tint < 0 else light + (1 - light) * tint
        return (
            "#" + bytes(round(channel * 255) for channel in colorsys.hls_to_rgb(hue, light, saturation)).hex().upper()
        )

    @cached_property
    def _theme(self) -> tuple[str, ...]:
        colours = {
            markup.local_name(slot): value.get("lastClr") or value.get("val", "")
            for part in self._package.related(self._book, "theme")
            for slot in self._package.xml(part).iterfind("{*}themeElements/{*}clrScheme/{*}*")
            for value in slot
        }
        return tuple(colours.get(slot, "") for slot in _THEME_ORDER)


def _essence(entry: Element) -> list[tuple[object, dict[str, str]]]:
    return [(element.tag, dict(element.items())) for element in entry.iter()]
