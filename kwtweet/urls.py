from django.urls import include, path

from kwtweet.web import reference, views

APPS = [
    "annotation.accounts",
    "annotation.projects",
    "annotation.corpus",
    "annotation.tagging",
    "annotation.review",
    "annotation.campaign",
    "annotation.joining",
    "annotation.agreement",
    "annotation.releases",
    "evaluation.runs",
    "evaluation.learning",
    "evaluation.explorer",
    "evaluation.queries",
]

urlpatterns = [
    path("healthz", views.health, name="health"),
    path("api/", reference.page, name="api-reference"),
    path("api/openapi.json", reference.document, name="openapi"),
    *(path("", include(f"{app}.urls")) for app in APPS),
]

handler400 = views.bad_request
handler404 = views.not_found
handler500 = views.server_error
