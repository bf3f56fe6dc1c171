"""What anyone with a published release's link can see."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from annotation.releases.models import DeletedRelease, Release
from annotation.releases.views.releases import archive_response

GONE = 410


@login_not_required
@require_safe
def page(request: HttpRequest, code: str, wants_archive: bool = False) -> HttpResponse:
    release = Release.objects.exclude(published_at=None).filter(public_code=code).first()
    if not (release and release.is_public) or release.project.is_deleted:
        withdrawn = release or get_object_or_404(DeletedRelease, public_code=code)
        return render(request, "releases/public.html", {"release": withdrawn}, status=GONE)
    if wants_archive:
        return archive_response(release)
    return render(request, "releases/public.html", {"release": release, "card": release.card})
