from django.apps import AppConfig, apps
from django.urls import include, path
from django.utils.module_loading import module_has_submodule

from kwtweet.web import reference, views


def _has_urls(app: AppConfig) -> bool:
    return not app.name.startswith("django") and module_has_submodule(app.module, "urls")


urlpatterns = [
    path("healthz", views.health, name="health"),
    path("api/", reference.page, name="api-reference"),
    path("api/openapi.json", reference.document, name="openapi"),
    *(path("", include(f"{app.name}.urls")) for app in apps.get_app_configs() if _has_urls(app)),
]

handler400 = views.bad_request
handler404 = views.not_found
handler500 = views.server_error
