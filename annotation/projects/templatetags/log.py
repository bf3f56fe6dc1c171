from django import template

from annotation.projects.log_wording import with_details

register = template.Library()
register.simple_tag(with_details)
