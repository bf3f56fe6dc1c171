"""A TLS proxy on loopback that forwards as tunnels and nginx do."""

import http.client
import ssl
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import trustme


class Proxy(ThreadingHTTPServer):
    upstream = None  # "127.0.0.1:PORT"

    def __init__(self, keeps_host):
        super().__init__(("127.0.0.1", 0), Forwarder)
        self.keeps_host = keeps_host
        self.url = f"https://tag.localhost:{self.server_port}"
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        trustme.CA().issue_cert("tag.localhost").configure_cert(tls)
        self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, request, client_address):
        pass  # browsers drop connections that they opened in advance


class Forwarder(BaseHTTPRequestHandler):
    def forward(self):
        headers = {name.title(): value for name, value in self.headers.items()}
        chain = [*filter(None, [headers.get("X-Forwarded-For")]), self.client_address[0]]
        headers["X-Forwarded-For"] = ", ".join(chain)
        if not self.server.keeps_host:
            headers["Host"] = self.server.upstream
        body = self.rfile.read(int(headers.get("Content-Length", 0)))
        with closing(http.client.HTTPConnection(self.server.upstream)) as upstream:
            upstream.request(self.command, self.path, body, headers)
            reply = upstream.getresponse()
            self.send_response_only(reply.status)
            for name, value in reply.getheaders():
                if name != "Transfer-Encoding":
                    self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.read())

    do_GET = do_POST = forward  # noqa: N815
