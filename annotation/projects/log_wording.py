"""What a log entry's action means. One that is not listed is shown by its name."""

_SENTENCES = {
    "Made an invitation": "campaign:people campaign:invitations",
    "Revoked an invitation": "campaign:revoke",
    "Changed a member's role or group": "campaign:member users:add",
    "Made a password reset link": "campaign:reset-link",
    "Paused or resumed tagging": "campaign:pause",
    "Changed the settings": "campaign:settings",
    "Changed the groups": "campaign:assignment campaign:groups",
    "Drew a sample": "campaign:sample",
    "Added a check post": "campaign:checks",
    "Edited the guidelines": "tagging:edit-guidelines tagging:guidelines",
    "Chose the first guidelines that count": "tagging:versions tagging:count-from",
    "Added a practice post": "tagging:practice-posts",
    "Uploaded a file": "corpus:import",
    "Imported a file": "corpus:preview corpus:import-answers",
    "Removed posts' texts": "corpus:remove",
    "Left a post to others, to review it": "review:post",
    "Ruled on a keyword": "review:rule",
    "Reviewed a post": "review:settle review:finish",
    "Excluded an annotator": "review:exclude",
    "Undid a step of review": "review:undo",
    "Created a release": "releases:new releases:list",
    "Started a run": "runs:new runs:list runs:study",
    "Trained a model": "learning:list",
    "Began a query": "queries:list",
}
_BY_ACTION = {action: words for words, actions in _SENTENCES.items() for action in actions.split()}


def describe(action: str) -> str:
    action = action.replace("api-", "")
    return _BY_ACTION.get(action) or action.replace("-", " ").replace(":", ": ").capitalize()
