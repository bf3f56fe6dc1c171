"""Why a gold keyword is not among a method's top k."""

from enum import IntEnum

REPEAT = -1  # in place of a class, for a gold keyword that repeats an earlier one


class Miss(IntEnum):
    """The first that applies. Runs store these numbers."""

    NONE = 0
    ABSENT = 1
    RANKED_TOO_LOW = 2
    WRONG_BOUNDARY = 3
    NEVER_PROPOSED = 4
    NO_TEXT = 5  # so that it cannot be classed


# By their names in JSON and in addresses.
MISS_LABELS = {
    "absent": "Absent from the text",
    "wrong_boundary": "Wrong boundary",
    "ranked_too_low": "Ranked too low",
    "never_proposed": "Never proposed",
    "no_text": "Post has no text",
}
