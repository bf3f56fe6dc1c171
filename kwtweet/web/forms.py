from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.forms import BaseForm
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, QueryDict

from kwtweet.errors import Conflict, InputError


class Renderer(TemplatesSetting):
    field_template_name = "forms/field.html"


@contextmanager
def errors_on(form: BaseForm) -> Iterator[None]:
    """Show a refusal from the block on the form, so that what was typed is not lost."""
    try:
        yield
    except (InputError, Conflict) as error:
        form.add_error(None, str(error))


def form_data(request: HttpRequest) -> QueryDict | None:
    """What to bind a form to. `request.POST or None` would miss a form of unticked boxes."""
    return request.POST if request.method == "POST" else None


def cleaned(form: BaseForm) -> dict[str, Any]:
    """The data of a form that has no page of its own to show errors on."""
    if not form.is_valid():
        problems = (f"{name}: {' '.join(map(str, errors))}" for name, errors in form.errors.items())
        raise InputError(" ".join(problems))
    return form.cleaned_data
