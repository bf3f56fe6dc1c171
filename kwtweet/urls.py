from django.urls import include, path

from kwtweet.web import views

APPS = [
    "annotation.accounts",
    "annotation.projects",
    "annotation.corpus",
    "annotation.tagging",
    "annotation.review",
    "annotation.campaign",
    "annotation.agreement",
    "annotation.releases",
    "evaluation.runs",
    "evaluation.learning",
    "evaluation.explorer",
    "evaluation.queries",
]

urlpatterns = [
    path("healthz", views.health, name="health"),
    *(path("", include(f"{app}.urls")) for app in APPS),
]

handler400 = views.bad_request
handler404 = views.not_found
