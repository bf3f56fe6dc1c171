"""Keep a server's name that a user typed from leading into our own network."""

import re
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from kwtweet.errors import InputError

_HOST = re.compile(r"(?:[a-z0-9-]+\.)+[a-z][a-z0-9-]+")
_GLOBAL_UNICAST = ip_network("2000::/3")


def host_name(typed: str) -> str:
    """The name in `mastodon.social` or `https://mastodon.social/`."""
    host = typed.strip().lower().removeprefix("https://").removesuffix("/")
    try:
        host = host.encode("idna").decode()
    except UnicodeError:
        host = ""
    if len(host) > 253 or not _HOST.fullmatch(host):
        raise InputError(
            f"{typed!r} is not a public server's name, such as mastodon.social. A server on a "
            "private network or another port must be set in KWTWEET_MASTODON_URL."
        )
    return host


def public_address(host: str) -> str:
    """Connect to this very address: asked again, the name could point somewhere else."""
    try:
        found = socket.getaddrinfo(host, 443, type=socket.SOCK_STREAM)
    except OSError:
        raise InputError(f"There is no server called {host}, or no connection.") from None
    addresses = [ip_address(each[4][0]) for each in found]
    if not all(map(_is_public, addresses)):
        raise InputError(
            f"{host} is on a private network. To use it, set it in KWTWEET_MASTODON_URL."
        )
    address = min(addresses, key=lambda each: each.version)
    return str(address) if address.version == 4 else f"[{address}]"


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    # Several kinds of IPv6 address carry an IPv4 one inside.
    if isinstance(address, IPv6Address) and (
        address not in _GLOBAL_UNICAST or address.sixtofour or address.teredo
    ):
        return False
    return address.is_global and not address.is_multicast
