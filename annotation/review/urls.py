from django.urls import path

from annotation.review import views

app_name = "review"
urlpatterns = [
    path("projects/<slug>/review/", views.queue_page, name="queue"),
    path("projects/<slug>/review/done/", views.queue_page, {"reviewed": True}, name="done"),
    path("projects/<slug>/review/history/", views.history, name="history"),
    path("projects/<slug>/review/history/<int:decision>/undo/", views.undo, name="undo"),
    path("projects/<slug>/review/exclude/<int:member>/", views.exclude, name="exclude"),
    path("projects/<slug>/review/<int:post>/", views.post_page, name="post"),
    path("projects/<slug>/review/<int:post>/rule/", views.rule, name="rule"),
    path("projects/<slug>/review/<int:post>/settle/", views.settle, name="settle"),
]
