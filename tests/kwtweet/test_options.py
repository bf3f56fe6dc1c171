"""One declaration gives a page, a call and a command the same options and the same checks."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from kwtweet.commands import KWTweetCommand, takes_options
from kwtweet.errors import InputError
from kwtweet.jobs.models import Job
from kwtweet.options import Options, option
from kwtweet.web.api import FormSerializer
from kwtweet.web.forms import options_form


class Size(StrEnum):
    SMALL = "small"
    LARGE = "large"


@dataclass(frozen=True)
class Order(Options):
    count: int = option(2, "How many", between=(0, 9))
    share: float | None = option(None, "Share", between=(0, 1))
    size: Size = option(Size.SMALL, "Size")
    extras: Sequence[str] = option((), "Extras")
    is_urgent: bool = option(False, "Urgent", name="urgent")


class Command(KWTweetCommand):
    @takes_options
    def handle(self, order: Order):
        self.order = order


class Serializer(FormSerializer):
    form = options_form(Order.all())


def by_command(values):
    flags = [f"--{name}" + ("" if value is True else f"={value}") for name, value in values.items()]
    call_command(command := Command(), *flags, stdout=io.StringIO())
    return command.order


def by_page(values):
    form = Serializer.form(values)
    return form.is_valid() and Order.all().build(form.cleaned_data)


def by_call(values):
    body = Serializer(data=values)
    return body.is_valid() and Order.all().build(body.validated_data)


@pytest.mark.parametrize("interface", [by_command, by_page, by_call])
def test_every_interface_builds_the_same(interface):
    assert interface({}) == Order()
    said = {"count": 0, "share": 0.5, "size": "large", "extras": "ice", "urgent": True}
    assert interface(said) == Order(0, 0.5, Size.LARGE, ["ice"], True)


@pytest.mark.parametrize(
    ("values", "message"),
    [({"count": 10}, "from 0 to 9, not 10"), ({"size": "huge"}, "Choose from: small, large")],
)
def test_every_interface_refuses_the_same(values, message):
    assert by_page(values) is by_call(values) is False
    for build in (by_command, lambda values: Order(**values)):
        with pytest.raises(InputError, match=message):
            build(values)


@pytest.mark.parametrize("call", ["posts/import/", "annotations/import/", "gold/import/"])
def test_every_import_takes_the_reading_options_and_names_an_unknown_one(admin, client_of, call):
    def send(**fields):
        body = {"file": SimpleUploadedFile("a.csv", b"a,b"), **fields}
        return client_of(admin).post(f"/api/v1/projects/harbour/{call}", body, format="multipart")

    for column in (["id=a", "text=b, c"], "id=a, text=b, c"):
        assert send(column=column, timezone="Asia/Kolkata", dry_run=True).status_code == 202
        said = Job.objects.latest("pk").arguments
        assert said["options"]["columns"] == {"id": "a", "text": "b, c"}
        assert (said["options"]["timezone"], said["mode"]["dry_run"]) == ("Asia/Kolkata", True)
    assert "Unknown field 'time_zone'" in send(time_zone="UTC").json()["detail"]
