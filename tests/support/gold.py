"""A small invented gold set."""

import json

PLACES = ["Alder Bay", "Quayside", "Norwick", "Saltmarsh", "Port Ellen", "Greyhaven"]
EVENTS = ["ferry strike", "power cut", "flood warning", "jazz festival", "bridge closure"]
ROWS = [
    {
        "id": str(10**18 + 5 * p + e),
        "author": ["harbour", "council", "gazette"][p % 3],
        "text": f"The {event} in {place} starts today, says @mayor #{place.split()[0]}News",
        "keywords": [event, place, *["travel"] * (e == 0), *["mayor"] * (p == e)],
    }
    for p, place in enumerate(PLACES)
    for e, event in enumerate(EVENTS)
]


def write_lines(path, rows=ROWS):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    return path
