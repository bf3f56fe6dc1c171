from django.urls import path

from annotation.joining import views

app_name = "joining"
urlpatterns = [
    path("join/<token>/", views.join, name="join"),
    path("account/delete/", views.delete_account, name="delete-account"),
]
