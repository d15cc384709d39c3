"""XML as workbooks spell it. Elements are found by local name, so strict files and prefixes need no care."""

import re
from collections.abc import Sequence

from lxml import etree

Element = etree._Element
DECLARATION = b'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\r\n'
_ENTITY = re.compile(r"&(#x?)?(\w+);")
_NAMED = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}
_CODED = re.compile(r"_x([0-9A-Fa-f]{4})_")
_NEEDS_CODING = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def parse(data: bytes) -> Element:
    return etree.fromstring(data, etree.XMLParser(resolve_entities=False, no_network=True))


def serialise(root: Element) -> bytes:
    return DECLARATION + etree.tostring(root, encoding="UTF-8", xml_declaration=False)


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def is_on(element: Element | None, attribute: str, default: bool = False) -> bool:
    value = None if element is None else element.get(attribute)
    return default if value is None else value in ("1", "true")


def link_id(element: Element) -> str:
    return next((value for key, value in element.items() if key.endswith("}id")), "")


def add(parent: Element, name: str, text: str | None = None, /, **attributes: object) -> Element:
    """A last child, in its parent's namespace."""
    tag = str(parent.tag).removesuffix(local_name(parent)) + name
    element = etree.SubElement(parent, tag, {key: str(value) for key, value in attributes.items()})
    element.text = text
    return element


def ensure(parent: Element, name: str, order: Sequence[str]) -> Element:
    """The child of that name, which is created in its place in the schema's order where it is missing."""
    found = parent.find(f"{{*}}{name}")
    if found is None:
        earlier = order[: order.index(name)]
        position = max((at + 1 for at, child in enumerate(parent) if local_name(child) in earlier), default=0)
        parent.insert(position, found := add(parent, name))
    return found


def remove(element: Element) -> None:
    """Remove it, and with it each list that may not stand empty."""
    parent = element.getparent()
    if parent is None:
        return
    parent.remove(element)
    if len(parent) == 0 and local_name(parent) not in ("commentList", "sheetView"):
        remove(parent)
    elif "count" in parent.attrib:
        parent.set("count", str(len(parent)))


def coded(text: str) -> str:
    return _NEEDS_CODING.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def escape(text: str) -> bytes:
    return coded(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").encode(errors="replace")


def unescape(raw: bytes) -> str:
    text = raw.decode(errors="replace")
    return decoded(_ENTITY.sub(_character, text) if "&" in text else text)


def decoded(text: str) -> str:
    """Excel spells the characters that XML cannot hold as _x000D_."""
    if "_x" not in text:
        return text
    halves = _CODED.sub(lambda found: chr(int(found[1], 16)), text)
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _character(entity: re.Match[str]) -> str:
    return chr(int(entity[2], 16 if entity[1] == "#x" else 10)) if entity[1] else _NAMED.get(entity[2], entity[0])
