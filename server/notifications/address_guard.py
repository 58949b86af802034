"""Which IP addresses a webhook may reach."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

Network = IPv4Network | IPv6Network

_NAT64 = IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = IPv6Network("2000::/3")
# Not public, though `is_global` says so in some or all versions of Python.
_SPECIAL: tuple[Network, ...] = (
    IPv4Network("168.63.129.16/32"),  # Azure's services for the host.
    IPv4Network("192.0.0.0/24"),
    IPv4Network("192.88.99.0/24"),
    IPv6Network("2001::/23"),
    IPv6Network("3fff::/20"),
)


def may_connect(host: str, allowed_networks: Iterable[Network] = ()) -> bool:
    """Whether `host`, an address that DNS has already given, is public or allowed by the operator."""
    try:
        address = ip_address(host)
    except ValueError:
        return False
    target = _unwrapped(address)
    return _is_public(target) or any(target in network for network in allowed_networks)


def _unwrapped(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address) and address not in _GLOBAL_UNICAST:
        return False
    if address.is_multicast or address.is_reserved or any(address in network for network in _SPECIAL):
        return False
    return address.is_global
