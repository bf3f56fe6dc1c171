from django.urls import path

from annotation.projects import job_views, lifecycle_views, results, views

FILE = "projects/<slug>/jobs/<int:job>/files/<name>"

app_name = "projects"
urlpatterns = [
    path("", views.project_list, name="list"),
    path("new-project/", views.new_project, name="new"),
    path("projects/<slug>/", views.home, name="home"),
    path("projects/<slug>/jobs/", job_views.job_list, name="jobs"),
    path("projects/<slug>/jobs/<int:job>/", job_views.job_page, name="job"),
    path("projects/<slug>/jobs/<int:job>/progress/", job_views.job_progress, name="job-progress"),
    path("api/v1/projects/<slug>/jobs/", job_views.JobList.as_view(), name="api-jobs"),
    path("api/v1/projects/<slug>/jobs/<int:job>/", job_views.JobDetail.as_view(), name="api-job"),
    path("projects/<slug>/delete/", lifecycle_views.delete, name="delete"),
    path("api/v1/projects/<slug>/delete/", lifecycle_views.Deletion.as_view(), name="api-delete"),
    path(FILE, results.job_file, name="job-file"),
    path(f"api/v1/{FILE}", results.JobFileView.as_view(), name="api-job-file"),
]
for action in job_views.ACTIONS:
    route, kwargs = f"projects/<slug>/jobs/<int:job>/{action}/", {"action": action}
    urlpatterns += [
        path(route, job_views.job_action, kwargs, name=f"{action}-job"),
        path(f"api/v1/{route}", job_views.JobAction.as_view(), kwargs, name=f"api-{action}-job"),
    ]


for action in lifecycle_views.ARCHIVING:
    route, kwargs = f"projects/<slug>/{action}/", {"action": action}
    urlpatterns += [
        path(route, lifecycle_views.archiving, kwargs, name=action),
        path(f"api/v1/{route}", lifecycle_views.Archiving.as_view(), kwargs, f"api-{action}"),
    ]
