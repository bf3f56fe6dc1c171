"""Long ids that went through a floating-point number and were written out in full again.

One such id looks like a real one, so the evidence is the column's.
"""

import math
from collections.abc import Iterable
from decimal import Decimal

from annotation.corpus.readers.ids import SPREADSHEET_DIGITS

_RARE = 0.01
_BEYOND_CHANCE = 5e-5
_X_ID_OF_LATE_2019 = 12 * 10**17


def is_long_number(post_id: str) -> bool:
    return SPREADSHEET_DIGITS + 1 < len(post_id) < 25 and post_id.isascii() and post_id.isdigit()


def is_rounding_of(rounded: str, exact: str) -> bool:
    if rounded == exact or not (is_long_number(rounded) and is_long_number(exact)):
        return False
    return chance(rounded) < 1 and math.isclose(int(rounded), int(exact), rel_tol=1e-14)


def chance(post_id: str) -> float:
    """How often a real id looks as rounded as this one does. 1 if it does not."""
    number = int(post_id)
    as_float, zeros = float(number), len(post_id) - len(post_id.rstrip("0"))
    chances = [1.0]
    is_from_spreadsheet = len(post_id) - zeros <= SPREADSHEET_DIGITS
    is_from_javascript = Decimal(repr(as_float)) == number
    if is_from_spreadsheet or is_from_javascript or Decimal(f"{as_float:.17g}") == number:
        chances.append(10.0**-zeros)
    if int(as_float) == number and number % 2**22:
        # The last 12 bits of X's ids count posts within a millisecond, and are often all zero.
        usual = 0.85 if number < _X_ID_OF_LATE_2019 else 0.65
        chances.append(usual if number % 4096 < 64 else 1 / math.ulp(as_float))
    return max(min(chances), _RARE / 2)


def chance_to_reject(ids: Iterable[str]) -> float:
    """An id from this column is taken for rounded if its `chance` is below the result."""
    chances = [chance(each) for each in set(ids) if is_long_number(each)]
    if all(each < 1 for each in chances) and math.prod(chances) < _BEYOND_CHANCE:
        return 1.0
    rare = sum(each <= _RARE for each in chances)  # a sound file was joined to a rounded one
    return 2 * _RARE if rare >= 3 and 3 * rare > len(chances) else 0.0
