from django.urls import path

from annotation.projects import jobs, results, views

FILE = "projects/<slug>/jobs/<int:job>/files/<name>"

app_name = "projects"
urlpatterns = [
    path("", views.project_list, name="list"),
    path("new-project/", views.new_project, name="new"),
    path("join/<token>/", views.join, name="join"),
    path("account/delete/", views.delete_account, name="delete-account"),
    path("projects/<slug>/", views.home, name="home"),
    path("projects/<slug>/jobs/", jobs.job_list, name="jobs"),
    path("projects/<slug>/jobs/<int:job>/", jobs.job_page, name="job"),
    path("projects/<slug>/jobs/<int:job>/progress/", jobs.job_progress, name="job-progress"),
    path("api/v1/projects/<slug>/jobs/", jobs.JobList.as_view(), name="api-jobs"),
    path("api/v1/projects/<slug>/jobs/<int:job>/", jobs.JobDetail.as_view(), name="api-job"),
    path(FILE, results.job_file, name="job-file"),
    path(f"api/v1/{FILE}", results.JobFileView.as_view(), name="api-job-file"),
]
for action in jobs.ACTIONS:
    route, kwargs = f"projects/<slug>/jobs/<int:job>/{action}/", {"action": action}
    urlpatterns += [
        path(route, jobs.job_action, kwargs, name=f"{action}-job"),
        path(f"api/v1/{route}", jobs.JobAction.as_view(), kwargs, name=f"api-{action}-job"),
    ]
