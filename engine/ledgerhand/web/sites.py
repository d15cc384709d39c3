"""Which site an address belongs to, and which addresses are never visited."""

import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from ledgerhand.errors import Refused

# Where clouds hand out their machines' credentials.
_METADATA_NAMES = (
    "metadata",
    "metadata.google.internal",
    "metadata.goog",
    "instance-data",
    "instance-data.ec2.internal",
)
_METADATA = [
    ip_network(text)
    for text in (
        "169.254.0.0/16",
        "fe80::/10",
        "fd00:ec2::/32",
        "fd20:ce::254",
        "100.100.100.200",
        "168.63.129.16",
        "192.0.0.192",
    )
]
_TRANSLATED = ip_network("64:ff9b::/96")


def site_of(url: str) -> str:
    """Its host, and its port where that is unusual. It judges by the text alone: even a look-up would send data."""
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode().rstrip("."), parts.port
    except ValueError:
        raise Refused(f"{url[:200]} is not a web address.") from None
    # A browser reads a backslash as a slash, and "%31" as "1", so it could go elsewhere than what is shown.
    if parts.scheme not in ("http", "https") or not host or set(parts.netloc) & set("@\\% "):
        raise Refused(f"{url[:200]} is not a plain http or https address.")
    if host in _METADATA_NAMES or _is_metadata(host):
        raise Refused(f"{host} is a cloud's metadata address, which is never visited.")
    name = f"[{host}]" if ":" in host else host.removeprefix("www.")
    return name if port in (None, 80, 443) else f"{name}:{port}"


def check_where_it_leads(url: str) -> None:
    """Once the person has allowed a site. Behind a proxy a name may have no address here, which is no fault."""
    host = urlsplit(url).hostname
    with suppress(OSError):
        if any(_is_metadata(str(entry[4][0])) for entry in socket.getaddrinfo(host, None)):
            raise Refused(f"{host} leads to a cloud's metadata address, which is never visited.")


def _is_metadata(host: str) -> bool:
    try:  # inet_aton also reads 0xA9FEA9FE and 2852039166, as browsers do.
        address = ip_address(host.partition("%")[0]) if ":" in host else IPv4Address(socket.inet_aton(host))
    except (OSError, ValueError):
        return False
    if isinstance(address, IPv6Address) and (address.ipv4_mapped or address in _TRANSLATED):
        address = IPv4Address(address.packed[-4:])
    return any(address in network for network in _METADATA)
