from django.urls import path

from annotation.tagging import api, guideline_views, views

app_name = "tagging"
urlpatterns = [
    path("api/v1/projects/<slug>/annotations/", api.Annotations.as_view(), name="api-answer"),
    path("api/v1/projects/<slug>/next/", api.Next.as_view(), name="api-next"),
    path("api/v1/projects/<slug>/skips/", api.Skips.as_view(), name="api-skip"),
    path("api/v1/projects/<slug>/my-answers/", api.OwnAnswers.as_view(), name="api-my-answers"),
    path("account/answers.jsonl", views.my_answers, name="my-answers"),
    path("projects/<slug>/tag/", views.tag, name="tag"),
    path("projects/<slug>/tag/practice/", views.practice, name="practice"),
    path("projects/<slug>/my-answers/", views.progress, name="progress"),
    path("projects/<slug>/guidelines/", guideline_views.read, name="guidelines"),
    path("projects/<slug>/guidelines/edit/", guideline_views.edit, name="edit-guidelines"),
    path("projects/<slug>/guidelines/versions/", guideline_views.history, name="versions"),
    path(
        "projects/<slug>/guidelines/practice/",
        guideline_views.practice_posts,
        name="practice-posts",
    ),
    path(
        "projects/<slug>/guidelines/practice/<int:practice>/remove/",
        guideline_views.remove_practice_post,
        name="remove-practice-post",
    ),
]
