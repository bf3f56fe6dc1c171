from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.campaign.api.people import InvitationSerializer
from annotation.joining import crowds
from annotation.joining.forms import CrowdForm
from annotation.joining.models import Crowd
from annotation.projects.access import ProjectAPIView
from kwtweet.web.api import FormSerializer


class NewCrowdSerializer(FormSerializer):
    form = CrowdForm


class CrowdSerializer(serializers.ModelSerializer):
    invitation = InvitationSerializer()

    class Meta:
        model = Crowd
        exclude = ["id"]


class ParticipantSerializer(serializers.Serializer):
    participant = serializers.CharField(allow_blank=True, help_text="The id from their link.")
    annotator = serializers.CharField(help_text="Their name in the project.")
    member = serializers.IntegerField()
    invitation = serializers.IntegerField()
    answers = serializers.IntegerField()
    skips = serializers.IntegerField()
    seconds = serializers.IntegerField(help_text="How long the answered posts were on screen.")
    check_score = serializers.FloatField(allow_null=True, help_text="Mean F1 on check posts.")
    check_posts = serializers.IntegerField()
    is_excluded = serializers.BooleanField()
    joined_at = serializers.DateTimeField()
    completed_at = serializers.DateTimeField(allow_null=True)


class Crowds(ProjectAPIView, generics.ListAPIView):
    """Invitations for paid crowds."""

    serializer_class = CrowdSerializer

    def get_queryset(self) -> QuerySet[Crowd]:
        return crowds.crowds_of(self.project)

    @extend_schema(request=NewCrowdSerializer, responses={201: CrowdSerializer})
    def post(self, request: Request, slug: str) -> Response:
        crowd = crowds.invite_crowd(self.member, **self.validated(NewCrowdSerializer))
        return Response(self.get_serializer(crowd).data, status=201)


class Participants(ProjectAPIView, generics.ListAPIView):
    """Each paid participant's count, time and check score."""

    serializer_class = ParticipantSerializer

    def get_queryset(self) -> list[dict[str, object]]:  # type: ignore[override]
        return crowds.participant_rows(self.project)
