"""What a project says to volunteers until its admin writes their own.

It is stored in English. Pages show it in the reader's language for as long as it is unedited,
so rewording it here leaves existing projects untranslated.
"""

from django.utils.translation import gettext, gettext_noop

GUIDELINES = gettext_noop(
    """\
Read each post and give the **keywords that say what it is about**: the words you would search
for to find it again.

- Give as many as apply, the most important first.
- A keyword is one word (*Texas*) or a phrase (*Texas shooting*). They may overlap.
- Use the post's own words where you can.
- Leave out links, "RT" and filler such as *today* or *please*. A hashtag or a name counts only
  if the post is about it.

### Examples

| Post | Keywords |
|---|---|
| The city pool reopens on Friday, with ticket prices frozen until June | \
`city pool` `reopens` `ticket prices` `prices frozen` |
| Divers have found a Roman shipwreck off the coast of #Sicily | \
`Roman shipwreck` `shipwreck` `divers` `Sicily` |
| @somebody 😂😂 https://example.org/x | *No keyword applies* |

### When you are unsure

Choose **No keyword applies** when a post is about nothing. **Skip** one that you would rather
leave to someone else, and **Flag** one that is offensive or unreadable. There is no single right
answer: your own reading is what we want."""
)
WARNING = gettext_noop(
    "These posts come from social media, and some may be offensive or upsetting. "
    "You can skip or flag any post, and stop whenever you like."
)
CONSENT = gettext_noop(
    "I take part voluntarily. My keywords, and the time I spend on each post, are stored. "
    "The keywords may be published in a research data set, without my name or email address. "
    "I can download my answers or delete my account at any time; the answers then stay, "
    "anonymously."
)

# For projects that ask whether each post is about a topic.
RELEVANCE_QUESTION = gettext_noop("Is this post about %(topic)s?")
RELEVANCE_GUIDELINES = gettext_noop(
    """Each post comes with one question: is it about the topic? Answer **yes** or **no**.

- Say yes if the post reports on the topic, asks about it, reacts to it or jokes about it.
- Say no if it only shares a word with the topic. "A flood of emails" is not about a flood.
- Judge by the text alone. There is no need to open links.
- If you cannot tell, skip the post."""
)


def translated(stored: str) -> str:
    """An admin's own wording is shown as they wrote it."""
    if stored in (GUIDELINES, WARNING, CONSENT, RELEVANCE_GUIDELINES):
        return gettext(stored)
    start, end = RELEVANCE_QUESTION.split("%(topic)s")
    if stored.startswith(start) and stored.endswith(end):
        return gettext(RELEVANCE_QUESTION) % {"topic": stored[len(start) : -len(end)]}
    return stored
