"""The guard on typed Mastodon servers. The resolver and the transport are stubs throughout."""

import socket

import httpx
import pytest

from annotation.corpus.collectors import latest_posts, network_named
from kwtweet.errors import InputError, KWTweetError

PUBLIC = "93.184.216.34"


@pytest.fixture
def sent(monkeypatch, settings):
    """The requests that would have left. Each is answered with a redirect to loopback."""
    settings.MASTODON_URL, settings.MASTODON_TOKEN = "https://own.example.org", "own-token"
    requests = []

    def keep(transport, request):
        requests.append(request)
        return httpx.Response(302, headers={"Location": "http://127.0.0.1/"})

    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", keep)
    return requests


@pytest.fixture
def resolve_to(monkeypatch):
    def stub(*addresses):
        found = [(0, 0, 0, "", (address, 443)) for address in addresses]
        monkeypatch.setattr(socket, "getaddrinfo", lambda *arguments, **options: found)

    return stub


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "192.168.0.1", "169.254.0.1", "100.64.0.1", "0.0.0.0"),
        *("224.0.0.1", "::1", "fd00::1", "fe80::1", "::ffff:10.0.0.1", "64:ff9b::a00:1"),
        "2002:a00:1::",
    ],
)
def test_a_name_with_any_private_address_is_not_called(sent, resolve_to, address):
    resolve_to(PUBLIC, address)
    with pytest.raises(InputError, match="private network"):
        latest_posts("mastodon:typed.example.org", "#a")
    assert sent == []


@pytest.mark.parametrize(
    "typed",
    [
        "localhost",
        "127.0.0.1",
        "0x7f.1",
        "[::1]",
        "a.org:8000",
        "a.org/b",
        "me@a.org",
        "http://a.org",
    ],
)
def test_only_a_plain_host_name_is_taken(sent, typed):
    with pytest.raises(InputError, match="not a public server's name"):
        network_named(f"mastodon:{typed}")


def test_the_checked_address_is_called_with_no_token_and_no_redirect(sent, resolve_to):
    resolve_to(PUBLIC)
    with pytest.raises(KWTweetError, match="status 302"):
        latest_posts("mastodon:https://Typed.example.org/", "#a")
    (request,) = sent
    assert (request.url.scheme, request.url.host) == ("https", PUBLIC)
    assert request.headers["Host"] == request.extensions["sni_hostname"] == "typed.example.org"
    assert "Authorization" not in request.headers


def test_the_server_in_the_settings_gets_the_token(sent):
    with pytest.raises(KWTweetError):
        latest_posts("mastodon:own.example.org", "#a")
    assert sent[0].headers["Authorization"] == "Bearer own-token"
