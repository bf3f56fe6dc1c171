"""Keeps a Python process on loopback, so that no test, fuzzed or mistaken, reaches another host."""

import ipaddress
import socket
import sys


def _is_local(host):
    host = host.decode() if isinstance(host, bytes) else host
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host in (None, "localhost")


def _refuse_other_hosts(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname") and not _is_local(arguments[0]):
        raise socket.gaierror(socket.EAI_NONAME, "Tests look up no other host")
    is_internet = event == "socket.connect" and isinstance(arguments[1], tuple)
    if is_internet and not _is_local(arguments[1][0]):
        raise ConnectionRefusedError("Tests connect to no other host")


sys.addaudithook(_refuse_other_hosts)
