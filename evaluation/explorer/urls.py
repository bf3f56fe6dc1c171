from django.urls import path

from evaluation.explorer import api, views

ROOT = "projects/<slug>/explorer/"

app_name = "explorer"
urlpatterns = [
    path(ROOT, views.search, name="search"),
    path(f"{ROOT}live/", views.fetch, name="fetch"),
    path(f"{ROOT}compare/", views.compare, name="compare"),
    path(f"{ROOT}compare/<int:job>/", views.compare, name="compared"),
    path(f"api/v1/{ROOT}", api.Posts.as_view(), name="api-posts"),
    path(f"api/v1/{ROOT}summed/", api.Summed.as_view(), name="api-summed"),
    path(f"api/v1/{ROOT}weeks/", api.Weeks.as_view(), name="api-weeks"),
    path(f"api/v1/{ROOT}live/", api.Fetch.as_view(), name="api-fetch"),
    path(f"api/v1/{ROOT}compare/", api.Compare.as_view(), name="api-compare"),
]
