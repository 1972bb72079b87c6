"""Properties that hold for any input. The examples are the same on every run."""

import re
import tempfile
from collections import Counter
from xml.sax.saxutils import escape

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from stillroom import StillroomError, Wiki
from stillroom.backends.ppt.worker.svg import draw
from stillroom.backends.pysource.script import Script
from stillroom.backends.registry import load_backend
from stillroom.distill.distillers.extract.lifting import _choose, _lifted
from stillroom.distill.evidence.screen.lines import Reading
from stillroom.distill.evidence.screen.stitching import add_view
from stillroom.distill.evidence.screen.views import Row, View
from stillroom.distill.evidence.video.captions import read_captions
from stillroom.wiki.contract import parameter_schema
from stillroom.wiki.schema import Meta
from stillroom.wiki.store import mint_id
from support import write

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

WORDS = st.lists(
    st.text(st.characters(categories=["Lu", "Ll", "Lo"]), min_size=1, max_size=8),
    min_size=1,
    max_size=5,
).map(" ".join)


@given(st.lists(WORDS, min_size=1, max_size=6), st.sampled_from(["srt", "vtt"]))
def test_captions_keep_their_words_and_times(texts, kind):
    mark = "," if kind == "srt" else "."
    cues = [
        f"{n + 1}\n00:{n:02}:01{mark}250 --> 00:{n:02}:04{mark}000\n{text}\n"
        for n, text in enumerate(texts)
    ]
    phrases = read_captions("WEBVTT\n\n" * (kind == "vtt") + "\n".join(cues), f"a.{kind}")
    assert [(one[0], one[-1]) for one in phrases] == [
        (60 * n + 1.25, text) for n, text in enumerate(texts)
    ]


@given(st.text("0123456789:,.-> \nWEBVTa<", max_size=80), st.sampled_from(["srt", "vtt", "sbv"]))
def test_any_caption_file_is_read_or_refused_by_name(text, kind):
    try:
        assert all(one[-1] for one in read_captions(text, f"a.{kind}"))
    except StillroomError as error:
        assert f"a.{kind}" in error.message


@given(
    st.integers(8, 60), st.integers(6, 15), st.lists(st.integers(-3, 3), max_size=25), st.booleans()
)
def test_any_overlapping_scroll_stitches_into_the_script(length, height, scrolls, numbered):
    lines, listings, pane, top = (
        [f"value_{n} = measure({n * 7919})" for n in range(length)],
        [],
        object(),
        0,
    )
    for time, scroll in enumerate([0, *scrolls, *[3] * 20]):
        top = max(0, min(length - height, top + scroll))
        readings = [
            Reading(np.zeros((4, 4), np.uint8), [], 1, Counter([line]), sure=True)
            for line in lines[top : top + height]
        ]
        rows = [Row(time, {}, numbered, 1, reading) for reading in readings]
        add_view(
            listings, View(pane, None, time, rows, top + 1 if numbered else None, ends=False), []
        )
    assert [[row.text for row in one.rows] for one in listings] == [lines]


NAMES = st.sampled_from(
    ["radius", "count", "height", "ring_radius", "scale", "size", "len", "seed", "x"]
)
STATEMENTS = st.builds(
    lambda form, a, b, n: form.format(a=a, b=b, n=n),
    st.sampled_from(["{a} = {n}", "{a} = {b} + {n}", "out.append({a})", "out.append(dict({a}={n}))", "out.append([{a} for {a} in ({n}, {b})])", "for {a} in range(2): out.append({b})", "out.append((lambda {a}={n}: {a} + {b})())"]),
    NAMES, NAMES, st.integers(2, 99) | st.floats(0.5, 9).map(lambda one: round(one, 2)),
)  # fmt: skip


@settings(max_examples=200)
@given(st.lists(STATEMENTS, max_size=8))
def test_lifting_parameters_does_not_change_what_code_does(statements):
    opening = [
        f"{name} = {n}"
        for n, name in enumerate(
            ["radius", "count", "height", "ring_radius", "scale", "size", "len", "seed", "x"], 2
        )
    ]
    script = Script(
        "def apply(out):\n"
        + "".join(
            f"    {line}\n"
            for line in ['"""Do it."""', "GAP = 3", "out.append(GAP)", *opening, *statements]
        )
    )
    lifting = load_backend("blender").domain.lifting
    lifted, results = _lifted(script, _choose(script, lifting), lifting).text, []
    for code in (script.text, lifted):
        exec(code, scope := {})
        scope["apply"](out := [])
        results.append(out)
    assert (results[0], bool(parameter_schema(lifted)["properties"])) == (results[1], True)


@given(
    st.tuples(*[st.integers(10, 300)] * 4), st.integers(0, 300), st.sampled_from([0.5, 1, 2]), WORDS
)
def test_an_svg_shape_lands_where_it_was_drawn_and_text_stays_text(
    tmp_path, box, shift, scale, words
):
    shapes = '<rect x="{}" y="{}" width="{}" height="{}" fill="teal"/>'.format(*box)
    drawing = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1280 720"><g transform="translate({shift}) scale({scale})">{shapes}</g><text x="9" y="700">{escape(f"<{words}&")}</text></svg>'
    deck = draw(write(tmp_path / "a.svg", drawing.encode()), pytest.fail)
    rectangle, text = deck.slides[0].shapes
    found = [
        edge * 1280 / deck.slide_width
        for edge in (rectangle.left, rectangle.top, rectangle.width, rectangle.height)
    ]
    assert found == pytest.approx(
        [box[0] * scale + shift, *(edge * scale for edge in box[1:])], abs=0.1
    )
    assert text.text_frame.text == f"<{words}&"


@given(st.text() | st.text("starter -"), st.text(), st.text())
def test_an_id_is_a_safe_name_that_follows_from_its_source(name, one, other):
    minted = mint_id(name, one)
    assert re.fullmatch(r"(?!starter-)[a-z0-9][a-z0-9-]{0,47}-[0-9a-f]{12}", minted)
    assert (minted == mint_id(name, other)) == (one == other)


@given(
    st.lists(
        st.tuples(
            st.sampled_from("abc"),
            st.none()
            | st.dictionaries(WORDS.map("text/{}.md".format), st.binary(max_size=9), max_size=2),
            st.text(max_size=9),
        ),
        max_size=8,
    )
)
def test_the_store_holds_what_was_last_written(changes):
    with tempfile.TemporaryDirectory() as folder:
        wiki, expected = Wiki(folder), {}
        for key, files, name in changes:
            if files is not None:
                wiki.write(
                    Meta(skill_id=key, skill_name=name, domain="web", category_path=[]), files
                )
                expected[key] = (name, files)
            elif expected.pop(key, None):
                wiki.remove(key)
        stored = {
            one.meta.skill_id: (
                one.meta.skill_name,
                {n: d for n, d in one.files.items() if n.startswith("text/")},
            )
            for one in Wiki(folder).skills(hidden=True)
        }
        assert stored == expected
