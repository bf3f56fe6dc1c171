from django.urls import path

from annotation.agreement import views

app_name = "agreement"
urlpatterns = [
    path("projects/<slug>/agreement/", views.report_page, name="report"),
    path("projects/<slug>/agreement/table/", views.table_page, name="table"),
    path("api/v1/projects/<slug>/agreement/", views.ReportView.as_view(), name="api-report"),
    path("api/v1/projects/<slug>/agreement/table/", views.TableView.as_view(), name="api-table"),
]
