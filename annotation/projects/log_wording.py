"""What a log entry's action means. Each app says so for its own, in its `log` module."""

from kwtweet.hooks import Hook

_wording: Hook[tuple[str, tuple[str, ...]]] = Hook("log")


def describes(sentence: str, *actions: str) -> None:
    """An action is the name of a URL, less any `api-`, or of a command."""
    _wording.register((sentence, actions))


def describe(action: str) -> str:
    action = action.replace("api-", "")
    by_name = action.replace("-", " ").replace(":", ": ").capitalize()
    return next((sentence for sentence, actions in _wording if action in actions), by_name)
