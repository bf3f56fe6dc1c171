"""What anyone with a published release's link can see."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from annotation.releases.models import Release
from annotation.releases.views.releases import archive_response

GONE = 410


@login_not_required
@require_safe
def page(request: HttpRequest, code: str, wants_archive: bool = False) -> HttpResponse:
    release = get_object_or_404(Release.objects.exclude(published_at=None), public_code=code)
    if not release.is_public:
        return render(request, "releases/public.html", {"release": release}, status=GONE)
    if wants_archive:
        return archive_response(release)
    return render(request, "releases/public.html", {"release": release, "card": release.card})
