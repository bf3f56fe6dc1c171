import segno
from django import template
from django.http import HttpRequest

from annotation.accounts.models import User
from annotation.accounts.personal_links import personal_path
from kwtweet.web.links import absolute

register = template.Library()


@register.simple_tag
def personal_link(request: HttpRequest) -> str:
    assert isinstance(request.user, User)
    return absolute(personal_path(request.user), request)


@register.filter
def qr_code(link: str) -> str:
    """An image's `src`."""
    return segno.make(link, micro=False).svg_data_uri(light="#fff", omitsize=True)
