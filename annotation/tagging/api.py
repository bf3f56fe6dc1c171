"""The calls that the tagging page makes, and that scripts can make too."""

from typing import Any

from django.db.models import Q, QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.authentication import SessionAuthentication
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.corpus.models import Post
from annotation.projects.access import TAGGERS, ProjectAPIView
from annotation.projects.models import Member
from annotation.tagging.answers import save_answer, skip_post
from annotation.tagging.assignment import Batch, resume
from annotation.tagging.models import Answer, Skip
from kwtweet.errors import Conflict, Forbidden
from kwtweet.web.api import KeywordList


class CallerSerializer(serializers.Serializer):
    annotator = serializers.CharField(required=False, help_text="Refuse if this is someone else.")


class AnswerSerializer(CallerSerializer):
    post = serializers.CharField()
    keywords = KeywordList()
    revision = serializers.IntegerField(required=False, min_value=0, max_value=2**53)
    seconds = serializers.IntegerField(required=False, min_value=0, max_value=10**9)
    guidelines = serializers.IntegerField(required=False, min_value=1)


class SkipSerializer(CallerSerializer):
    post = serializers.CharField()
    reason = serializers.ChoiceField([Skip.Reason.SKIPPED, *Skip.FLAGS], required=False)


class LeasedPostSerializer(serializers.Serializer):
    id = serializers.CharField()
    text = serializers.CharField()


class BatchSerializer(serializers.Serializer):
    next = LeasedPostSerializer(many=True)
    guidelines = serializers.IntegerField(help_text="The current version.")
    waiting = serializers.IntegerField(required=False, help_text="Posts that others hold.")
    could_return = serializers.BooleanField(required=False)
    paused = serializers.BooleanField(required=False)


class OwnAnswerSerializer(serializers.ModelSerializer):
    id = serializers.CharField(source="post.external_id")
    text = serializers.CharField(source="post.text")
    keywords = KeywordList()

    class Meta:
        model = Answer
        fields = ["id", "text", "keywords", "revision"]


def own_answers(member: Member) -> QuerySet[Answer]:
    """Not those to posts outside the pool: answering an id must not be a way to read its text."""
    shown = ~Q(kind=Answer.Kind.SURPLUS) | Q(post__status=Post.Status.POOL)
    return member.answers.filter(shown).select_related("post").order_by("-pk")


class TaggingCall(ProjectAPIView):
    """Every call answers with the posts that the caller should see next."""

    roles = TAGGERS

    def act(self, **body: Any) -> Batch:
        raise NotImplementedError

    @extend_schema(responses=BatchSerializer)
    def post(self, request: Request, slug: str) -> Response:
        body = self.validated()
        if body.pop("annotator", self.member.name).lower() != self.member.name.lower():
            raise Conflict("This was queued by someone else, who must sign in to send it.")
        in_browser = isinstance(request.successful_authenticator, SessionAuthentication)
        if in_browser and not self.member.read_version:
            raise Forbidden("Read and accept the project's guidelines first.")
        batch = self.act(**body)
        reply = {"next": batch.posts, "guidelines": self.project.guidelines_version}
        if not batch.posts:
            reply |= {
                "waiting": batch.waiting,
                "could_return": batch.could_return,
                "paused": batch.is_paused,
            }
        return Response(reply)


class Next(TaggingCall):
    """The few posts now leased to the caller, the one to show first."""

    serializer_class = CallerSerializer

    def act(self, **body: Any) -> Batch:
        return resume(self.member)


class Annotations(TaggingCall):
    """Store or correct an answer, and get the next posts. Sending it twice stores it once."""

    serializer_class = AnswerSerializer

    def act(self, **body: Any) -> Batch:
        return save_answer(self.member, **body)


class Skips(TaggingCall):
    """Skip or flag a post, and get the next posts."""

    serializer_class = SkipSerializer

    def act(self, **body: Any) -> Batch:
        return skip_post(self.member, **body)


class OwnAnswers(ProjectAPIView, generics.ListAPIView):
    """The caller's own answers, newest first."""

    roles = TAGGERS
    serializer_class = OwnAnswerSerializer

    def get_queryset(self) -> QuerySet[Answer]:
        return own_answers(self.member)
