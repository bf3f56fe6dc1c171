from evaluation.queries.editing import create_query
from evaluation.queries.sampling import fill
from evaluation.queries.sources import use_project_posts
from tests.support.rows import add_posts


def test_posts_that_join_the_pool_get_their_share_of_a_larger_sample(project):
    add_posts(project, 200)
    query = create_query(project, "ferries", "ferry")
    use_project_posts(query)
    draw = query.draws.create(number=1, terms=["ferry"])
    fill(draw, total=50)
    added = add_posts(project, 200)
    fill(draw, total=100)
    assert draw.marks.filter(post__in=added).count() == 50
