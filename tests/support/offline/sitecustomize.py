"""Keeps a Python process on loopback, so that no test, fuzzed or mistaken, reaches another host."""

import ipaddress
import socket
import sys


def _address(host):
    host = host.decode() if isinstance(host, bytes) else host
    try:
        return ipaddress.ip_address("127.0.0.1" if host in (None, "localhost") else host)
    except ValueError:
        return None


def _refuse_other_hosts(event, arguments):
    # Looking up a numeric address only parses it.
    if event in ("socket.getaddrinfo", "socket.gethostbyname") and not _address(arguments[0]):
        raise socket.gaierror(socket.EAI_NONAME, "Tests look up no other host")
    if event == "socket.connect" and isinstance(arguments[1], tuple):
        address = _address(arguments[1][0])
        if not (address and address.is_loopback):
            raise ConnectionRefusedError("Tests connect to no other host")


sys.addaudithook(_refuse_other_hosts)
