"""Post ids, which lead an admin to the post's review."""

from django import template
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from annotation.corpus.storing import post_keys

register = template.Library()


@register.simple_tag(takes_context=True)
def post_link(context: template.Context, post: str) -> SafeString:
    return _links(context, [post])[0]


@register.simple_tag(takes_context=True)
def post_links(context: template.Context, posts: list[str]) -> SafeString:
    chips = format_html_join("", '<li class="chip">Post {}</li>', zip(_links(context, posts)))
    return format_html('<ul class="chips">{}</ul>', chips)


def _links(context: template.Context, posts: list[str]) -> list[SafeString]:
    project = context["project"]
    keys = post_keys(project, posts) if context["member"].is_admin else {}
    return [
        format_html(
            '<a href="{}"><bdi>{}</bdi></a>', reverse("review:post", args=[project.slug, key]), post
        )
        if (key := keys.get(post))
        else format_html("<bdi>{}</bdi>", post)
        for post in posts
    ]
