"""XML as a tree of local names: prefixes and the versions of namespaces differ from sender to sender."""

import re
from collections.abc import Iterable
from datetime import date
from decimal import Decimal

from lxml import etree

from ledgerhand.documents.model import Source
from ledgerhand.errors import UnreadableFile

_DECIMAL = re.compile(r"[-+]?(\d{1,15}(\.\d{0,20})?|\.\d{1,20})", re.ASCII)
_DATE = re.compile(r"(\d{4})-?(\d\d)-?(\d\d)(\d{4}|\d{6}|[TZ +-].*)?", re.ASCII)
_LONGEST_TEXT = 1000


class Node:
    """An element. A path is names joined by "/", and a step may offer several names joined by "|".

    Where several paths are given, the first that has a value counts. What is malformed is noted in `faults`.
    """

    def __init__(self, element: etree._Element, faults: list[str]) -> None:
        self._element = element
        self._by_name: dict[str, list[Node]] | None = None
        self.name = str(element.tag).rpartition("}")[2]
        self.faults = faults

    def children(self) -> list["Node"]:
        return [Node(child, self.faults) for child in self._element]

    def all(self, path: str) -> list["Node"]:
        nodes = [self]
        for step in path.split("/"):
            nodes = [child for node in nodes for name in step.split("|") for child in node._named(name)]
        return nodes

    def one(self, path: str) -> "Node":
        """The first match, or an empty node."""
        return next(iter(self.all(path)), None) or Node(etree.Element("absent"), self.faults)

    def attribute(self, name: str) -> str:
        return self._element.get(name, "").strip()

    def text(self, *paths: str) -> str:
        """With no path, the node's own."""
        if not paths:
            return " ".join((self._element.text or "").split())[:_LONGEST_TEXT]
        return next((text for path in paths for node in self.all(path) if (text := node.text())), "")

    def number(self, *paths: str) -> Decimal | None:
        text = self.text(*paths)
        if _DECIMAL.fullmatch(text):
            return Decimal(text)
        if text:
            self.faults.append(f"The e-invoice has “{text[:40]}” where a number belongs.")
        return None

    def day(self, *paths: str) -> date | None:
        text = self.text(*paths)
        try:
            return date.fromisoformat(found.expand(r"\1-\2-\3") if (found := _DATE.fullmatch(text)) else "")
        except ValueError:
            if text:
                self.faults.append(f"The e-invoice has “{text[:40]}” where a date belongs.")
            return None

    def _named(self, name: str) -> Iterable["Node"]:
        if self._by_name is None:
            self._by_name = {}
            for child in self.children():
                self._by_name.setdefault(child.name, []).append(child)
        return self._by_name.get(name, ())


def parse_xml(xml: bytes, source: Source) -> Node:
    # huge_tree: an attached PDF may be one text of more than 10 MB.
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        root = etree.fromstring(xml.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise UnreadableFile(f"{source.name} holds damaged XML ({error.msg.strip()[:200]}).") from error
    if root.getroottree().docinfo.doctype:
        raise UnreadableFile(f"{source.name} holds XML with a DOCTYPE, which no e-invoice has. It is not read.")
    return Node(root, [])
