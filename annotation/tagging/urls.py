from django.urls import path

from annotation.tagging import views

app_name = "tagging"
urlpatterns = [path("account/answers.jsonl", views.my_answers, name="my-answers")]
