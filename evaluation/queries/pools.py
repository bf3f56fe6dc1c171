"""The posts that a query learns from: collected for it, or already in the project."""

from django.db import transaction
from django.db.models import QuerySet

from annotation.corpus.collecting import DEFAULT_MAXIMUM, plan_collection, start_collection
from annotation.corpus.models import Collection, Post
from annotation.projects.models import Member
from evaluation.queries import jobs
from evaluation.queries.models import Pool, Query
from evaluation.queries.planning import options_of, queue
from evaluation.queries.search.export import Filters, export
from kwtweet.errors import Conflict, Forbidden, InputError

TERM_SETS = ("seeds", "candidates", "terms")


def pools_of(query: Query) -> QuerySet[Pool]:
    return query.pools.select_related("collection__job")


def uses_project_posts(query: Query) -> bool:
    return query.pools.filter(collection=None).exists()


def pool_posts(query: Query) -> QuerySet[Post]:
    posts = query.project.posts.exclude(text="")
    if uses_project_posts(query):
        return posts
    found = Collection.posts.through.objects.filter(collection__in=query.pools.values("collection"))
    return posts.filter(pk__in=found.values("post"))


def require_posts(query: Query) -> None:
    if not pool_posts(query).exists():
        raise Conflict("The pool is empty. Collect with the seeds, or use the project's posts.")


@transaction.atomic
def use_project_posts(query: Query) -> Pool:
    if not query.project.posts.exclude(text="").exists():
        raise Conflict("The project has no posts yet. Import some, or collect with the seeds.")
    return query.pools.filter(collection=None).first() or query.pools.create()


def terms_named(query: Query, term_set: str) -> list[str]:
    if terms := getattr(query, term_set):
        return terms
    raise Conflict("Choose or save the query's terms first.")


@transaction.atomic
def collect(
    query: Query,
    member: Member,
    using: str,
    network: str,
    server: str = "",
    maximum: int = DEFAULT_MAXIMUM,
    language: str = "",
    no_reposts: bool = False,
) -> tuple[Pool, list[str]]:
    """Start a collection with one of `TERM_SETS`. Also returns what the network cannot express.

    Only what the final terms collect goes to the keyword annotators.
    """
    if using == "terms" and not member.is_admin:
        raise Forbidden("Only an admin can collect posts for the project's annotators.")
    terms = terms_named(query, using)
    written = export(terms, network, Filters(language, no_reposts))
    if not written.queries:
        raise InputError(" ".join(["None of the terms can be searched for there.", *written.notes]))
    status = Post.Status.POOL if using == "terms" else Post.Status.UNSAMPLED
    if network == "mastodon":
        hashtags = " ".join(written.queries).split()
        plan = plan_collection(f"{network}:{server}", "hashtag", hashtags, maximum, status=status)
    else:
        plan = plan_collection(network, "query", written.queries, maximum, status=status)
    collection = start_collection(query.project, plan, member.user)
    return query.pools.create(terms=terms, collection=collection), written.notes


def start_expansion(query: Query, member: Member, neighbours: int) -> None:
    options_of(query, {"neighbours": neighbours})
    require_posts(query)
    queue(query, member, jobs.EXPAND, "Find neighbours", count=neighbours)
