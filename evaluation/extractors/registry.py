"""Every method by name. Listing them imports none of them."""

from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from kwtweet.errors import InputError, unknown

if TYPE_CHECKING:
    from evaluation.extractors.base import Extractor

ENTRY_POINT_GROUP = "kwtweet.extractors"
DEFAULT_METHOD = "tweet"
MAX_MODEL_MB = 100


@dataclass(frozen=True)
class Method:
    name: str
    target: str  # module:attribute
    summary: str
    trainable: bool = False
    listed: bool = True  # offered on forms
    package: str = ""  # of a plug-in


def _own(
    name: str, target: str, summary: str, trainable: bool = False, listed: bool = True
) -> Method:
    return Method(name, f"evaluation.extractors.{target}", summary, trainable, listed)


BUILT_IN = [
    _own("tweet", "tweet:Tweet", "Names and noun phrases first, by a rule made for posts"),
    _own("learned", "learned:Learned", "A ranker that learns from gold keywords", trainable=True),
    _own("yake", "yake:Yake", "The yake library, with phrases of up to two words"),
    _own("yake-short", "yake_rescored:YakeShort", "YAKE without frequency and sentence spread"),
    _own("yake-rescored", "yake_rescored:YakeRescored", "YAKE's ablations", listed=False),
    _own("textrank", "textrank:TextRank", "PageRank over neighbouring words"),
    _own("singlerank", "singlerank:SingleRank", "PageRank weighted by co-occurrence"),
    _own("positionrank", "positionrank:PositionRank", "PageRank that favours early words"),
    _own("topicrank", "topicrank:TopicRank", "PageRank over groups of similar phrases"),
    _own("topicalpagerank", "topicalpagerank:TopicalPageRank", "PageRank guided by a topic model"),
    _own("multipartiterank", "multipartiterank:MultipartiteRank", "PageRank across topics"),
    _own("kpminer", "kpminer:KPMiner", "TF-IDF with a boost for phrases"),
    _own("rake", "rake:Rake", "Phrases between stop words, by word degree"),
    _own("tfidf", "tfidf:TfIdf", "Phrases that are rare in the other posts"),
    _own("hashtags", "hashtags:Hashtags", "The post's hashtags"),
    _own("users", "hashtags:Users", "The accounts that the post mentions"),
    _own("hashtags-users", "hashtags:HashtagsAndUsers", "Hashtags and accounts together"),
    _own(
        "random", "random_order:RandomOrder", "Phrases in a seeded random order, as a lower bound"
    ),
]


@cache
def methods() -> dict[str, Method]:
    """Ours, then those of installed packages, which cannot replace ours."""
    found = {method.name: method for method in BUILT_IN}
    for point in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda point: point.name):
        name, package = point.name.lower(), point.dist.name if point.dist else ""
        found.setdefault(name, Method(name, point.value, f"From {package}", package=package))
    return found


def listed_methods() -> list[Method]:
    return [method for method in methods().values() if method.listed]


def find_method(spec: str) -> Method:
    """The method that `textrank` or `textrank:window=3` names."""
    name = spec.partition(":")[0].strip()
    if name.lower() not in methods():
        raise InputError(unknown("method", name, methods()))
    return methods()[name.lower()]


def create(spec: str, max_words: int | None = None) -> "Extractor":
    """The extractor for `name` or `name:parameter=value:…`. Its own `max_words` goes first."""
    from pydantic import ValidationError

    from evaluation.extractors.base import Extractor, FunctionExtractor

    method = find_method(spec)
    try:
        target = resolve_name(method.target)
    except (ImportError, AttributeError) as error:
        raise InputError(f"The method {method.name!r} cannot be loaded: {error}") from error
    parameters: dict[str, Any] = {} if max_words is None else {"max_words": max_words}
    for setting in spec.split(":")[1:]:
        name, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"{spec}: write a parameter as name=value, not {setting!r}.")
        parameters[name.strip().replace("-", "_")] = value.strip()
    if not (isinstance(target, type) and issubclass(target, Extractor)):
        target, parameters["function"] = FunctionExtractor, target
    try:
        return target(**parameters)
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0]) if problem["loc"] else "parameters"
        if problem["type"] == "extra_forbidden":
            known = (name for name, field in target.model_fields.items() if not field.exclude)
            raise InputError(f"{method.name}: {unknown('parameter', name, known)}") from None
        raise InputError(f"{method.name}: {name}={problem['input']}: {problem['msg']}.") from None
