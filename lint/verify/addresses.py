"""Which addresses `verify` may connect to. Nothing here touches the network."""

import re
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from research_lint.lint.verify.model import SourceError

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Python versions disagree on whether the first is public. The second is Azure's host agent.
_ALSO_PRIVATE = (ip_network("192.0.0.0/24"), ip_network("168.63.129.16/32"))
_LOCAL_NAME = re.compile(
    r"[^.]*|.*\.(?:localhost|localdomain|local|internal|intranet|corp|home|lan|svc|arpa)"
)


def host_key(host: str) -> str:
    """One spelling for each host."""
    name = host.strip("[]").removesuffix(".").lower()
    try:
        return str(ip_address(name))
    except ValueError:
        return name


def is_address(host: str) -> bool:
    """Whether `host` is connected to without a name look-up, however oddly it is written."""
    return ":" in host or host.replace(".", "").isdigit()


def is_public(address: str) -> bool:
    try:
        parsed = ip_address(address)
    except ValueError:
        return False  # The system reads `2130706433` and `127.1` as addresses too.
    if isinstance(parsed, IPv6Address):
        if (inner := _embedded_ipv4(parsed)) is not None:
            return is_public(str(inner))
        return parsed in _GLOBAL_UNICAST and parsed.is_global and parsed.teredo is None
    is_listed = any(parsed in network for network in _ALSO_PRIVATE)
    return parsed.is_global and not parsed.is_multicast and not is_listed


def _embedded_ipv4(address: IPv6Address) -> IPv4Address | None:
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour


def is_local_name(host: str) -> bool:
    """Whether `host` is a name that no public name server knows."""
    return _LOCAL_NAME.fullmatch(host_key(host)) is not None


def check_addresses(host: str, addresses: list[str], allowed: frozenset[str]) -> None:
    """Refuse `host` unless it is allowed by name, or every one of its addresses is public.

    With no addresses, as when only a proxy can look the name up, the name itself is judged.
    """
    name = host_key(host)
    is_safe = all(map(is_public, addresses)) if addresses else not is_local_name(name)
    if name not in allowed and not is_safe:
        message = f"{name} is not a public host (`--allow-host {name}` allows it)"
        raise SourceError(message, "unreachable")
