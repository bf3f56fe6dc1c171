"""Remove texts, delete posts and take imports back. Each shows first what it will do."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.corpus import deleting, removal
from annotation.corpus.forms import DeleteForm, RemoveForm
from annotation.projects.access import ADMINS, MemberRequest, project_page
from annotation.projects.models import Project
from kwtweet.jobs.models import Job
from kwtweet.web.forms import cleaned, errors_on, form_data
from kwtweet.web.pages import paginate

SHOWN = 20


@project_page(ADMINS)
def remove(request: MemberRequest, project: Project) -> HttpResponse:
    """GET gives the preview, and POST removes."""
    form = RemoveForm(form_data(request) or request.GET or None)
    context = {"form": form, "page": paginate(request, project.removals.all(), 10)}
    if form.is_valid() and (request.method == "POST" or form.has_changed()):
        with errors_on(form):
            plan = removal.texts_named(project, form.names(), form.cleaned_data["author"])
            if request.method == "POST":
                return redirect("corpus:removal", project.slug, removal.remove(plan).number)
            posts = project.posts.order_by("pk")
            context |= {
                "report": removal.preview(plan),
                "posts": posts.filter(pk__in=list(plan.ids)[:SHOWN]),
                "similar": posts.filter(external_id__in=plan.similar[:SHOWN]),
            }
            return render(request, "corpus/remove_preview.html", context)
    return render(request, "corpus/remove.html", context)


@project_page(ADMINS)
def removal_report(request: MemberRequest, project: Project, removal: int) -> HttpResponse:
    found = get_object_or_404(project.removals, pk=removal)
    return render(request, "corpus/removal.html", {"removal": found, "report": found.report})


@project_page(ADMINS)
def imports(request: MemberRequest, project: Project) -> HttpResponse:
    return render(
        request, "corpus/imports.html", {"page": paginate(request, project.imports.all())}
    )


@project_page(ADMINS)
def delete(request: MemberRequest, project: Project, number: int | None = None) -> HttpResponse:
    """GET gives the preview, and POST deletes. With a number, the posts are that import's."""
    named = {} if number is not None else cleaned(DeleteForm(request.POST or request.GET))
    selection = deleting.Selection(number, **named)
    if request.method != "POST":
        if number is None and not any(named.values()):
            return redirect("corpus:posts", project.slug)
        context = {
            "selection": selection,
            "source": number and deleting.find_import(project, number),
            "deletion": (deletion := deleting.delete_posts(project, selection, dry_run=True)),
            "posts": project.posts.filter(external_id__in=deletion.ids[:5]).order_by("pk"),
        }
        return render(request, "corpus/delete.html", context)
    outcome = deleting.delete_or_start(request.member, selection)
    if isinstance(outcome, Job):
        return redirect(outcome)
    messages.success(request, outcome.summary())
    return redirect("corpus:posts", project.slug)
