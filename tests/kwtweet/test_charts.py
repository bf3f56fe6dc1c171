from xml.etree import ElementTree

import pytest

from kwtweet.charts import COLOURS, bar_chart, line_chart


def words(svg):
    return [node.text for node in ElementTree.XML(svg).iterfind(".//{*}text")]


@pytest.mark.filterwarnings("error")
def test_users_text_stays_text_in_any_script():
    svg = bar_chart(["$\\frac{", "台風 🌊 बाढ़"], {"_a": [1, 2], "<b>\x00": [2, None]})
    assert {"$\\frac{", "台風 🌊 बाढ़", "\u200b_a", "<b>\\x00"} <= set(words(svg))


def test_counts_get_whole_ticks_and_the_same_bytes():
    svg = line_chart([1, 2], {"": [1, 2]}, intervals={"": [(0.5, 2.1), None]})
    assert words(svg) == ["1", "2", "0", "1", "2"]
    assert svg == line_chart([1, 2], {"": [1, 2]}, intervals={"": [(0.5, 2.1), None]})


def test_a_colour_that_is_drawn_has_a_rule_for_the_dark():
    style, drawing = bar_chart(["a"], {"": [1]}).decode().split("</style>")
    assert f"fill: {COLOURS[0]}" in drawing
    assert f'[style*="fill: {COLOURS[0]}"]' in style.partition("prefers-color-scheme:dark")[2]
