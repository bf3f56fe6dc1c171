"""Collect and hydrate posts."""

from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotation.corpus import collecting, hydrating, jobs, transfers
from annotation.corpus.collectors import configured_networks
from annotation.corpus.forms import CollectForm, HydrateForm
from annotation.projects.access import ADMINS, MemberRequest, project_page
from annotation.projects.job_views import jobs_of
from annotation.projects.models import Project
from kwtweet.tables import TableFormat, table_bytes
from kwtweet.web.forms import cleaned, errors_on, form_data
from kwtweet.web.pages import download, paginate


@project_page(ADMINS)
def collect(request: MemberRequest, project: Project) -> HttpResponse:
    """A paid collection starts only once its cost has been shown and agreed to."""
    configured = configured_networks()
    form = CollectForm(form_data(request), initial={"network": next(iter(configured), "bluesky")})
    reads = 0
    if form.is_valid():
        with errors_on(form):
            plan = form.plan()
            reads = collecting.paid_reads(plan.network, plan.maximum)
            if not reads or request.POST.get("agreed_reads") == str(reads):
                collecting.start_collection(project, plan, request.user)
                return redirect("corpus:collect", project.slug)
    context = {
        "form": form,
        "configured": configured,
        "reads": reads,
        "cost": collecting.cost_notice(reads),
        "page": paginate(request, project.collections.select_related("job").order_by("-pk"), 10),
    }
    return render(request, "corpus/collect.html", context)


@project_page(ADMINS)
def hydrate(request: MemberRequest, project: Project) -> HttpResponse:
    if request.method == "POST":
        transfers.start_hydration(request.member, **cleaned(HydrateForm(request.POST)))
        return redirect("corpus:hydrate", project.slug)
    offers = []
    for recheck in (False, True):
        counts = hydrating.due_by_network(project, recheck)
        initial = {
            "recheck": recheck,
            "maximum": min(sum(counts.values()), hydrating.DEFAULT_MAXIMUM),
        }
        offers.append(
            {
                "recheck": recheck,
                "counts": counts,
                "cost": collecting.cost_notice(hydrating.paid_lookups(counts)),
                "form": HydrateForm(initial=initial, auto_id=f"id_{recheck:d}_%s"),
            }
        )
    context = {
        "offers": offers,
        "job": jobs_of(request.member, jobs.HYDRATE).first(),
        "page": paginate(request, hydrating.missing(project).select_related("post")),
    }
    return render(request, "corpus/hydrate.html", context)


@project_page(ADMINS)
def missing_posts(request: MemberRequest, project: Project) -> HttpResponse:
    rows = hydrating.missing(project).values_list("post__external_id", "outcome", "checked_at")
    content = table_bytes(("id", "reason", "checked_at"), rows, "csv")
    return download(content, "missing-posts.csv", TableFormat.CSV.content_type)
