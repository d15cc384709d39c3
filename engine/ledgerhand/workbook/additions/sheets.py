"""A new sheet, empty or as a copy of another."""

import re
from copy import deepcopy

from ledgerhand.errors import Refused
from ledgerhand.workbook import blank, markup
from ledgerhand.workbook.addresses import quoted
from ledgerhand.workbook.editing.draft import Draft
from ledgerhand.workbook.edits import AddSheet, CopySheet
from ledgerhand.workbook.formulas.tokens import with_references
from ledgerhand.workbook.package import Package
from ledgerhand.workbook.sheet import Sheet

_NAME = re.compile(r"(?!')[^\\/?*\[\]:\x00-\x1f]{1,31}(?<!')")


def add_sheet(draft: Draft, edit: AddSheet | CopySheet) -> None:
    book, name = draft.book, edit.sheet
    if not _NAME.fullmatch(name) or name.lower() == "history":
        raise Refused(f"“{name}” cannot name a sheet: a name has 1 to 31 characters, and none of \\ / ? * [ ] :")
    if name.lower() in map(str.lower, book.tab_names):
        raise Refused(f"{book.name} has a sheet {name} already.")
    if markup.is_on(book.root.find("{*}workbookProtection"), "lockStructure"):
        raise Refused(f"{book.name} is protected, so no sheet can be added. Unprotect it in Excel.")
    original = book.sheet(edit.original) if isinstance(edit, CopySheet) else None
    part = blank.add_sheet(book.package, book.part, name, _copied(draft, original) if original else None)
    book.sheets.append(copy := Sheet(book, name, part, hidden=False))
    if original:
        _copy_links(book.package, original.part, part, copy.frame)
        _copy_names(draft, original, name)


def _copied(draft: Draft, sheet: Sheet) -> bytes:
    package = draft.book.package
    links = [link for part in (sheet.part, *package.related(sheet.part, "drawing")) for link in package.relations(part)]
    if others := {link.kind for link in links} - {"drawing", "image", "hyperlink", "printerSettings"}:
        raise draft.refusal(
            sheet, None, f"cannot be copied, as it holds more than cells and pictures ({', '.join(sorted(others))})"
        )
    frame = deepcopy(sheet.frame)
    for element in frame.iter("{*}sheetView", "{*}sheetPr", "{*}worksheet"):
        for key in [key for key in element.keys() if key in ("tabSelected", "codeName") or key.endswith("}uid")]:  # noqa: SIM118
            del element.attrib[key]
    part = package.sheet(sheet.part).copy()
    part.frame = markup.serialise(frame)
    return b"".join(part.pieces())


def _copy_links(package: Package, old: str, new: str, root: markup.Element) -> None:
    """Pictures and printer settings are shared. A drawing belongs to one sheet, and is copied."""
    identities = {}
    for link in package.relations(old):
        target = link.target
        if link.kind == "drawing":
            target = package.create("xl/drawings/drawing{}.xml", "drawing", markup.serialise(package.xml(link.target)))
            _copy_links(package, link.target, target, package.xml(target))
        identities[link.id] = package.link(new, link.kind, target, link.external)
    for element in root.iter("{*}*"):
        for key, value in element.items():
            if key.startswith(f"{{{package.link_namespace}}}") and value in identities:
                element.set(key, identities[value])
    package.edit(new)


def _copy_names(draft: Draft, original: Sheet, name: str) -> None:
    tabs = draft.book.tab_names
    for entry in draft.book.root.findall("{*}definedNames/{*}definedName"):
        if entry.get("localSheetId") == str(tabs.index(original.name)):
            entry.addnext(copy := deepcopy(entry))
            copy.set("localSheetId", str(tabs.index(name)))
            copy.text = with_references(
                entry.text or "", lambda to: to._replace(prefix=f"{quoted(name)}!") if to.sheet == original.name else to
            )
