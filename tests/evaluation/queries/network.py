"""A local stand-in for X's recent search, over a fixed list of posts."""

import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit


@contextmanager
def local_x(posts):
    """Yields its address, and the queries that it is sent. `posts` may grow meanwhile."""
    queries = []

    class Search(BaseHTTPRequestHandler):
        def do_GET(self):
            asked = {name: value[0] for name, value in parse_qs(urlsplit(self.path).query).items()}
            queries.append(asked["query"])
            either = re.sub(r"\)? (-|lang:).*|[(\"]", "", asked["query"]).split(" OR ")
            pattern = re.compile(rf"(?<!\w)({'|'.join(either)})(?!\w)", re.IGNORECASE)
            found = [
                {"id": str(10**6 + n), "text": post.text, "created_at": post.created_at.isoformat()}
                for n, post in enumerate(posts)
                if pattern.search(post.text)
            ][::-1]
            start = int(asked.get("pagination_token", 0))
            end = start + int(asked["max_results"])
            meta = {"next_token": str(end)} if end < len(found) else {}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"data": found[start:end], "meta": meta}).encode())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Search) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", queries
        finally:
            server.shutdown()
