"""Which column holds which field, however its name is spelled."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from kwtweet.errors import InputError, unknown
from kwtweet.tables import VERSION_COLUMN

# Best first. Letter case, spaces and punctuation do not count.
_SPELLINGS = {
    "id": "tweet_id_str tweet_id status_id post_id id_str id twitter_id doc_id document_id "
    "message_id tid ids tweet_ids",
    "text": "extended_tweet.full_text full_text raw_content text tweet_text post_text tweet "
    "content tweet_content original_tweet body message post status_text tweets sentence document "
    "texto texte",
    "author": "author author.username author.screen_name author.handle user_screen_name "
    "screen_name user.username username handle author_name user account from_user user_name name",
    "followers": "followers followers_count user_followers_count user_followers follower_count "
    "author_followers author.followers_count author.public_metrics.followers_count",
    "created_at": "created_at tweet_created_at tweet_created created date_time timestamp date "
    "posted_at published_at published publish_date post_date tweet_date tweet_time created_utc "
    "date_created tweet_at time",
    "language": "language lang tweet_language",
    "is_repost": "is_repost is_retweet repost retweet tweet_type",
    "url": "tweet_url post_url status_url permalink url link uri",
    "network": "network",
    "keywords": "keywords keyphrases gold_keywords gold predictions ranked keyword keyphrase",
    "annotator": "annotator annotator_id annotator_name rater coder worker_id worker labeller "
    "labeler completed_by",
    "is_model": "is_model",
    "label": "label relevant is_relevant relevance on_topic class",
    "weight": "weight",
}
FIELDS = tuple(_SPELLINGS)
# Read when they are there, but not worth asking a user about.
_SPELLINGS |= {
    "repost_of": "referenced_tweets.retweeted.id retweeted_status.id retweet_id reweet_id",
    "reposted_author": "retweeted_username",
    "protected": "author.protected user_protected protected",
    "visibility": "visibility",
    "day": "date",
    "time": "time",
    "zone": "timezone",
    "is_left_out": "is_left_out",
    "version": VERSION_COLUMN,
}
_NUMBERED_KEYWORD = re.compile(r"(?:keyword|keyphrase|kw)\d+")


@dataclass(frozen=True)
class Kind:
    """What a file is read for."""

    noun: str
    needs: str  # the field that it is useless without
    spellings: Mapping[str, str] = field(default_factory=dict)


POSTS = Kind("posts", "text")
KEYWORDS = Kind("keywords", "keywords")
ANSWERS = Kind("answers", "keywords", {"keywords": "answer entities label labels"})
LABELS = Kind("labels", "label")


def squash(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def recognise(header: Sequence[str], kind: Kind) -> dict[str, int]:
    """Each field's place in the header, going by the names alone."""
    places: dict[str, int] = {}
    for place, name in enumerate(header):
        places.setdefault(squash(name), place)
    found = {}
    for name, spellings in _SPELLINGS.items():
        for spelling in f"{spellings} {kind.spellings.get(name, '')}".split():
            if (squashed := spelling.replace("_", "").replace(".", "")) in places:
                found[name] = places[squashed]
                break
    return found


def numbered_keywords(header: Sequence[str]) -> list[int]:
    """The places of "keyword 1", "keyword 2" and so on."""
    return [place for place, name in enumerate(header) if _NUMBERED_KEYWORD.fullmatch(squash(name))]


def find_column(header: Sequence[str], column: str) -> int | None:
    """By its name, or else by its number, counted from 1."""
    for spell in (str.strip, squash):
        names = list(map(spell, header))
        if spell(column) and spell(column) in names:
            return names.index(spell(column))
    numbers = [str(place + 1) for place in range(len(header))]
    return numbers.index(column) if column in numbers else None


def assign(header: Sequence[str], kind: Kind, chosen: Mapping[str, str]) -> dict[str, int]:
    """What `recognise` finds, with the user's choices laid over it."""
    places = recognise(header, kind)
    if chosen.get("created_at") not in (None, "date") or not {"day", "time"} <= places.keys():
        places = {name: at for name, at in places.items() if name not in ("day", "time", "zone")}
    for name, column in chosen.items():
        places.pop(name, None)
        if column:
            if (place := find_column(header, column)) is None:
                raise InputError(unknown("column", column, listed(header)))
            places[name] = place
    return places


def lacking(header: Sequence[str], kind: Kind, needed: str = "") -> str:
    """Why rows under this header cannot be used."""
    needed = needed or kind.needs
    or_ids = ", or import the ids alone with --column text=" if kind is POSTS else ""
    return (
        f"No {needed} column among: {', '.join(listed(header)) or 'none'}. "
        f"Name it with --column {needed}=NAME{or_ids}."
    )


def listed(header: Sequence[str]) -> list[str]:
    return [repr(name.strip()[:30]) for name in header if name.strip()][:20]
