from annotation.tagging import guidelines

PAGE = "/projects/harbour/guidelines/"


def accept(client, **fields):
    return client.post(PAGE, {"version": 1, "goal": 30} | fields, format="multipart")


def test_tagging_waits_for_consent_which_is_recorded(annotator, client_of):
    client = client_of(annotator)
    assert client.get("/projects/harbour/tag/").url == PAGE
    assert "This field is required" in accept(client).text
    accept(client, consent="on")
    assert client.get("/projects/harbour/tag/").status_code == 200
    assert "I take part voluntarily" in annotator.consents.get().guidelines.consent_text


def test_consent_to_a_text_that_has_since_changed_is_not_taken(project, annotator, client_of):
    guidelines.revise(project, "New rules", "", "New terms")
    accept(client_of(annotator), consent="on", version=1)
    assert not annotator.consents.exists()


def test_editing_adds_a_version_only_if_something_changed(project, admin, client_of):
    for text in ("One\r\nTwo", "One\nTwo", "Three"):
        client_of(admin).post(f"{PAGE}edit/", {"text": text}, format="multipart")
    texts = list(project.guidelines.order_by("version").values_list("text", flat=True))
    assert texts[0].startswith("Read each post")
    assert texts[1:] == ["One\nTwo", "Three"]


def test_markdown_is_drawn_and_html_stays_text(project, annotator, client_of):
    text = "**Bold** <script>x()</script> [a](javascript:x()) ![b](https://example.org/b.png)"
    guidelines.revise(project, text, "<b>warning</b>", "")
    page = client_of(annotator).get(PAGE).text
    assert "<strong>Bold</strong> &lt;script&gt;" in page
    assert "&lt;b&gt;warning" in page
    assert 'href="javascript' not in page
    assert '<img src="https' not in page
