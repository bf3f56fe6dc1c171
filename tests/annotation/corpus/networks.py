"""One loopback server that answers as X, Bluesky and Mastodon document that they do."""

import json
import threading
import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

TOKEN, PASSWORD = "x-secret-token", "bsky-secret-password"
NEWEST = datetime(2024, 5, 31, 12, tzinfo=UTC)
DID = "did:plc:harbour"
PROBLEMS = "https://api.x.com/2/problems"
X_FIELDS = {
    "post.fields": {"created_at", "lang", "note_post"},
    "expansions": {"author_id", "referenced_posts"},
}


@dataclass
class Item:
    text: str
    created_at: datetime
    state: str = "public"  # or deleted, or protected
    claimed_at: datetime | None = None  # the date that its author's app gave it
    is_limited: bool = False  # Mastodon gives it only when asked for it alone
    author_labels: tuple = ()
    repost_of: "Item | None" = None

    @property
    def id(self):
        return str((int(self.created_at.timestamp() * 1000) << 16) + 7)

    @property
    def uri(self):
        return f"at://{DID}/app.bsky.feed.post/{self.id}"

    @property
    def stamp(self):
        return f"{self.claimed_at or self.created_at:%Y-%m-%dT%H:%M:%S}.000Z"


class Networks:
    """The account `harbour` has posted `items`, one an hour, newest first.

    Each entry of `faults` answers one request in place of the network: a (status, body, headers)
    to send, seconds to hang for, or None to answer as usual.
    """

    def __init__(self, texts=250):
        if isinstance(texts, int):
            texts = [f"Ferry {number} leaves #harbour" for number in range(texts)]
        self.items = [Item(text, NEWEST - timedelta(hours=n)) for n, text in enumerate(texts)]
        self.faults, self.requests, self.sessions = [], [], 0
        self.naps = []  # seconds that count as having passed
        self.archive_searched_at = -1
        self.mastodon_version = (4, 5)
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self.server.networks = self
        self.host = f"127.0.0.1:{self.server.server_port}"
        self.url = f"http://{self.host}"
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    @property
    def settings(self):
        return {
            "X_API_URL": self.url,
            "X_BEARER_TOKEN": TOKEN,
            "BLUESKY_URL": self.url,
            "BLUESKY_PUBLIC_URL": self.url,
            "BLUESKY_HANDLE": "lab.example.org",
            "BLUESKY_APP_PASSWORD": PASSWORD,
            "MASTODON_URL": self.url,
        }

    @property
    def env(self):
        return {f"KWTWEET_{name}": value for name, value in self.settings.items()}

    def stop(self):
        self.server.shutdown()
        self.server.server_close()

    def answer(self, path, query, authorisation):
        if path.startswith("/2/"):
            if authorisation != f"Bearer {TOKEN}":
                return 401, {"title": "Unauthorized", "detail": f"Bad {authorisation}"}
            return self._x(path.removeprefix("/2/"), query)
        if path.startswith("/xrpc/"):
            return self._bluesky(path.rpartition(".")[2], query, authorisation)
        return self._mastodon(path.removeprefix("/api/v1/"), query)

    def _matching(self, words="", since="", until="9"):
        terms = [term.strip('"()').lower() for term in words.split(" OR ")]
        public = [item for item in self.items if item.state == "public"]
        in_range = [item for item in public if since[:19] <= item.stamp[:19] < until[:19]]
        return [item for item in in_range if any(term in item.text.lower() for term in terms)]

    def _with_id(self, post_id):
        return next(
            (item for item in self.items if item.id == post_id), Item("", NEWEST, "deleted")
        )

    def _x(self, path, query):
        def post(item):
            fields = {"id": item.id, "text": item.text[:280], "created_at": item.stamp}
            if len(item.text) > 280:
                fields["note_post"] = {"text": item.text}
            if original := item.repost_of:
                fields["text"] = f"RT @harbour: {original.text}"[:139] + "…"
                fields["referenced_posts"] = [{"type": "retweeted", "id": original.id}]
            return fields | {"author_id": "7"}

        def page(items):
            user = {"id": "7", "username": "harbour", "public_metrics": {"followers_count": 12}}
            originals = [post(item.repost_of) for item in items if item.repost_of]
            includes = {"users": [user], "posts": originals}
            return {"data": list(map(post, items)), "includes": includes} if items else {}

        if "tweet.fields" in query or any(
            not known.issuperset(query[name].split(","))
            for name, known in X_FIELDS.items()
            if name in query
        ):
            return 400, {"errors": [{"message": "A field is not one of those in the OpenAPI file"}]}
        if path.startswith("users/by/username/"):
            if path.endswith("/harbour"):
                return 200, {"data": {"id": "7", "username": "harbour"}}
            return 200, {"errors": [{"detail": "Could not find user."}]}
        if path == "tweets":
            asked = {each: self._with_id(each) for each in query["ids"].split(",")}
            if len(asked) > 100:
                return 400, {"errors": [{"message": "Too many ids"}]}
            kinds = {"deleted": "resource-not-found", "protected": "not-authorized-for-resource"}
            errors = [
                {"resource_id": each, "type": f"{PROBLEMS}/{kinds[item.state]}"}
                for each, item in asked.items()
                if item.state != "public"
            ]
            return 200, page([i for i in asked.values() if i.state == "public"]) | {
                "errors": errors
            }
        size, start = int(query["max_results"]), int(query.get("pagination_token", 0))
        if not 10 <= size <= 100:
            return 400, {"errors": [{"message": "max_results is not between 10 and 100"}]}
        since, until = query.get("start_time", ""), query.get("end_time", "9")
        if path == "tweets/search/all":
            now = time.monotonic() + sum(self.naps)
            if now - self.archive_searched_at < 1:
                limits = {"x-rate-limit-remaining": "298", "x-rate-limit-reset": in_seconds(900)}
                return 429, {"title": "Too Many Requests"}, limits
            self.archive_searched_at = now
            end = datetime.now(UTC) if until == "9" else datetime.fromisoformat(until)
            since = since or (end - timedelta(days=30)).isoformat()
        items = self._matching(query.get("query", ""), since, until)
        if "query" in query:
            items = [item for item in items if not item.repost_of]
        more = {"next_token": str(start + size)} if start + size < len(items) else {}
        return 200, page(items[start : start + size]) | {"meta": more}

    def _bluesky(self, method, query, authorisation):
        def view(item):
            labels = [{"src": DID, "val": label} for label in item.author_labels]
            return {
                "uri": item.uri,
                "author": {"did": DID, "handle": "harbour.example.org", "labels": labels},
                "record": {"text": item.text, "createdAt": item.stamp},
                "indexedAt": item.created_at.isoformat(),
            }

        def feed_item(item):
            if not item.repost_of:
                return {"post": view(item)}
            reason = {"$type": "app.bsky.feed.defs#reasonRepost", "indexedAt": item.stamp}
            return {"post": view(item.repost_of), "reason": reason}

        if method == "getProfiles":
            return 200, {"profiles": [{"did": query["actors"], "followersCount": 12}]}
        if method == "createSession":
            self.sessions += 1
            return 200, {"accessJwt": f"session-{self.sessions}"}
        if method == "resolveHandle":
            return 200, {"did": DID}
        if method == "getPosts":
            uris = query["uris"].split("\n")
            if len(uris) > 25:
                return 400, {"error": "InvalidRequest"}
            return 200, {"posts": [view(item) for item in self._matching() if item.uri in uris]}
        if method == "searchPosts" and authorisation != f"Bearer session-{self.sessions}":
            return 401, {"error": "AuthMissing"}
        if query.get("actor", "harbour.example.org") != "harbour.example.org":
            return 400, {"error": "InvalidRequest", "message": "Profile not found"}
        size, start = int(query["limit"]), int(query.get("cursor", 0))
        items = self._matching(query.get("q", ""), query.get("since", ""), query.get("until", "9"))
        posts = [view(item) for item in items[start : start + size]]
        more = {"cursor": str(start + size)} if posts else {}
        feed = [feed_item(item) for item in items[start : start + size]]
        return 200, more | ({"posts": posts} if method == "searchPosts" else {"feed": feed})

    def _mastodon(self, path, query):
        def status(item):
            return {
                "id": item.id,
                "content": f"<p>{item.text}</p>",
                "created_at": item.stamp,
                "visibility": "public",
                "account": {"acct": "harbour", "followers_count": 12},
            }

        not_found = 404, {"error": "Record not found"}
        if path == "accounts/lookup":
            return (200, {"id": "7"}) if query["acct"] == "harbour" else not_found
        if path == "statuses":
            if self.mastodon_version < (4, 3):
                return 404, {"error": "Not Found"}
            asked = [self._with_id(each) for each in query["id[]"].split("\n")]
            if len(asked) > 20:
                return 422, {"error": "Mastodon::ValidationError"}
            return 200, [status(i) for i in asked if i.state == "public" and not i.is_limited]
        if path.startswith("statuses/"):
            item = self._with_id(path.removeprefix("statuses/"))
            return (200, status(item)) if item.state == "public" else not_found
        tag = path.removeprefix("timelines/tag/") if "/tag/" in path else ""
        older = [i for i in self._matching(tag) if int(i.id) < int(query.get("max_id", 2**63))]
        items = older[: min(40, int(query["limit"]))]
        link = f'<{self.url}/api/v1/{path}?max_id={items[-1].id}>; rel="next"' if items else ""
        return 200, list(map(status, items)), {"Link": link}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        networks, url = self.server.networks, urlsplit(self.path)
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = {name: "\n".join(values) for name, values in parse_qs(url.query).items()}
        networks.requests.append((unquote(url.path), query))
        fault = networks.faults.pop(0) if networks.faults else None
        if isinstance(fault, float):
            threading.Event().wait(fault)
            return
        reply = fault or networks.answer(unquote(url.path), query, self.headers["Authorization"])
        status, body, headers = (*reply, {})[:3]
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET  # noqa: N815

    def log_message(self, *arguments):
        pass


def in_seconds(seconds):
    return str(int(time.time()) + seconds)
