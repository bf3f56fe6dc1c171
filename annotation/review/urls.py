from django.urls import include, path

from annotation.review import api, views, vocabulary_views, withholding_views

app_name = "review"
pages = [
    path("", views.queue_page, name="queue"),
    path("done/", views.queue_page, {"reviewed": True}, name="done"),
    path("withholding/", withholding_views.page, name="withholding"),
    path("history/", views.history, name="history"),
    path("history/<int:decision>/undo/", views.undo, name="undo"),
    path("history/<int:decision>/undo-together/", views.undo_together, name="undo-together"),
    path("vocabulary/", vocabulary_views.vocabulary, name="vocabulary"),
    path("exclude/<int:member>/", views.exclude, name="exclude"),
    path("<int:post>/", views.post_page, name="post"),
    path("<int:post>/rule/", views.rule, name="rule"),
    path("<int:post>/settle/", views.settle, name="settle"),
]
calls = [
    path("", api.Queue.as_view(), name="api-queue"),
    path("withholding/", withholding_views.Withholding.as_view(), name="api-withholding"),
    path("history/", api.History.as_view(), name="api-history"),
    path("history/<int:decision>/", api.Undo.as_view(), name="api-undo"),
    path("history/<int:decision>/together/", api.UndoTogether.as_view(), name="api-undo-together"),
    path("vocabulary/", vocabulary_views.Vocabulary.as_view(), name="api-vocabulary"),
    path("exclude/<int:member>/", api.Exclude.as_view(), name="api-exclude"),
    path("<int:post>/", api.Case.as_view(), name="api-post"),
    path("<int:post>/rule/", api.RuleOnKeyword.as_view(), name="api-rule"),
    *(
        path(f"<int:post>/{action}/", api.Settle.as_view(), {"action": action}, f"api-{action}")
        for action in api.SETTLING
    ),
]
urlpatterns = [
    path("projects/<slug>/review/", include(pages)),
    path("api/v1/projects/<slug>/review/", include(calls)),
]
