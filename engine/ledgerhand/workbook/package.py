"""The parts of a workbook and the links between them. A fork collects changes; its origin never sees them."""

import posixpath
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from ledgerhand.errors import UnreadableFile
from ledgerhand.workbook import markup
from ledgerhand.workbook.archive import Archive
from ledgerhand.workbook.markup import Element
from ledgerhand.workbook.sheet_part import SheetPart

TYPES = "[Content_Types].xml"
_NO_LINKS = b'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>'


class Relation(NamedTuple):
    id: str
    kind: str  # the last word of its type, such as "table"
    target: str  # a part, or an address outside the workbook
    external: bool


class Package:
    def __init__(self, archive: Archive, name: str, sheets: dict[str, SheetPart] | None = None) -> None:
        self.archive = archive
        self.name = name
        self._sheets = sheets or {}
        self._trees: dict[str, Element] = {}
        self._edited: set[str] = set()
        self._written: dict[str, bytes | None] = {}
        self._origin: Package | None = None

    def fork(self) -> "Package":
        fork = Package(self.archive, self.name)
        fork._origin = self
        return fork

    def has(self, part: str) -> bool:
        return self._written[part] is not None if part in self._written else part.lower() in self.archive.members

    def read(self, part: str) -> bytes:
        if not self.has(part):
            raise UnreadableFile(f"{self.name} is damaged or is no Excel workbook: it lacks the part {part}.")
        return self._written.get(part) or self.archive.read(part)

    def sheet(self, part: str) -> SheetPart:
        if part not in self._sheets:
            if self._origin and part not in self._written:
                self._sheets[part] = self._origin.sheet(part).copy()
            else:
                with self.reading(part):
                    self._sheets[part] = SheetPart.split(self.read(part))
        return self._sheets[part]

    def xml(self, part: str) -> Element:
        """Of a sheet that has been split, only the frame."""
        if part not in self._trees:
            with self.reading(part):
                self._trees[part] = markup.parse(self._sheets[part].frame if part in self._sheets else self.read(part))
        return self._trees[part]

    def edit(self, part: str) -> Element:
        self._edited.add(part)
        return self.xml(part)

    def write(self, part: str, data: bytes | None) -> None:
        self._written[part] = data
        self._trees.pop(part, None)
        self._edited.discard(part)

    def relations(self, part: str) -> list[Relation]:
        """Those whose target is missing are left out."""
        if not self.has(links := _links_of(part)):
            return []
        found = (_relation(part, element) for element in self.xml(links).iterchildren("{*}Relationship"))
        return [relation for relation in found if relation.external or self.has(relation.target)]

    def related(self, part: str, *kinds: str) -> list[str]:
        return [link.target for link in self.relations(part) if link.kind in kinds and not link.external]

    def link(self, part: str, kind: str, target: str, external: bool = False) -> str:
        """Returns the new link's id."""
        if not self.has(_links_of(part)):
            self.write(_links_of(part), _NO_LINKS)
        links = self.edit(_links_of(part))
        taken = {link.get("Id") for link in links}
        identity = next(f"rId{n}" for n in range(len(taken) + 1, 2 * len(taken) + 2) if f"rId{n}" not in taken)
        path = target if external else posixpath.relpath(f"/{target}", f"/{posixpath.dirname(part)}")
        mode = {"TargetMode": "External"} if external else {}
        markup.add(links, "Relationship", Id=identity, Type=f"{self.link_namespace}/{kind}", Target=path, **mode)
        return identity

    def point_to(self, element: Element, part: str, kind: str, target: str, external: bool = False) -> None:
        """Make an element of `part` refer to another part, or to an address."""
        element.set(f"{{{self.link_namespace}}}id", self.link(part, kind, target, external))
        self.edit(part)

    def unlink(self, part: str, identity: str) -> None:
        if self.has(_links_of(part)):
            for link in self.edit(_links_of(part)).findall("{*}Relationship"):
                if link.get("Id") == identity:
                    markup.remove(link)

    @property
    def link_namespace(self) -> str:
        """It differs in strict files."""
        types = (link.get("Type", "") for link in self.xml(_links_of("")))
        return next(name for name in types if name.endswith("/officeDocument")).rpartition("/")[0]

    def create(self, pattern: str, content_type: str, data: bytes) -> str:
        """Add a part under the first free name, such as xl/tables/table{}.xml."""
        part = next(name for n in range(1, 1_000_000) if not self.has(name := pattern.format(n)))
        self.write(part, data)
        kind = f"application/vnd.openxmlformats-officedocument.{content_type}+xml"
        markup.add(self.edit(TYPES), "Override", PartName=f"/{part}", ContentType=kind)
        return part

    def discard(self, owner: str, kind: str) -> None:
        for relation in self.relations(owner):
            if relation.kind == kind:
                self.unlink(owner, relation.id)
                self.write(relation.target, None)
                for entry in list(self.edit(TYPES)):
                    if entry.get("PartName", "").lower() == f"/{relation.target.lower()}":
                        markup.remove(entry)

    def saved(self) -> "Package":
        """The package with these changes. It takes over the sheets that are split already."""
        parts: dict[str, Iterable[bytes] | None] = {
            part: None if data is None else [data] for part, data in self._written.items()
        }
        for part in sorted(self._edited):
            parts[part] = [data := markup.serialise(self._trees[part])]
            if part in self._sheets:
                self._sheets[part].frame = data
        for part, sheet in self._sheets.items():
            if sheet.grid.changed or part in self._edited:
                parts[part] = sheet.pieces()
        archive = Archive(self.archive.with_parts(parts), self.name) if parts else self.archive
        return Package(archive, self.name, {part: sheet.copy() for part, sheet in self._sheets.items()})

    @contextmanager
    def reading(self, what: str) -> Iterator[None]:
        """Turn the ways in which malformed contents fail into one plain error."""
        try:
            yield
        except (etree.XMLSyntaxError, ValueError, IndexError, OverflowError) as error:
            raise UnreadableFile(f"{self.name} is damaged: {what} cannot be read ({error}).") from error


def _links_of(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _relation(part: str, element: Element) -> Relation:
    target, external = element.get("Target", ""), element.get("TargetMode") == "External"
    if not external:
        target = posixpath.normpath(posixpath.join("/", posixpath.dirname(part), unquote(target))).lstrip("/")
    return Relation(element.get("Id", ""), element.get("Type", "").rpartition("/")[2], target, external)
