"""Code read from the screen with the real OCR model, and videos as skills."""

import json
from collections import Counter

import numpy as np
import pytest
from screencast import Look, lesson, record
from stillroom import distill_sources
from stillroom.distill.evidence.screen.lines import Reading
from stillroom.distill.evidence.screen.mending import settle
from stillroom.distill.evidence.screen.stitching import Listing
from stillroom.distill.evidence.screen.views import Row
from support import completion, evidence, write
from videos import clip

SCRIPT = """import bpy

def post(x, height=1.5):
    bpy.ops.mesh.primitive_cube_add()
    if x > 10:
        height = 0.01
    return [x, height]

for i in range(3):
    post(i * 2)

last = bpy.context.object
last.name = "Post_01"
last.scale = (1, 1, 0.38)"""
CUBE = "import bpy\nbpy.ops.mesh.primitive_cube_add(size=2)"
CONE = "bpy.ops.mesh.primitive_cone_add(depth=3)"
QUICK = {"size": (720, 400), "rate": 4, "hold": 3}


@pytest.mark.parametrize(
    "look",
    [Look("dark", font_size=22, **QUICK), Look("light", font_size=20, numbers=False, **QUICK)],
)
def test_scrolling_and_edits_are_stitched_into_the_final_script(tmp_path, look):
    edits = [
        ("0.38", "0.33"),
        ("import bpy", "import bpy\nimport math"),
        ("        height = 0.01\n", "        x = 0\n"),
    ]
    versions = lesson(SCRIPT, edits)
    record(tmp_path / "a.mp4", versions, look)
    (blocks,) = evidence(tmp_path / "a.mp4", ["code"]).scripts()
    assert "\n".join(block.text for block in blocks) == versions[-1]
    assert not any(block.doubts for block in blocks)


def settled(*lines, names=()):
    def row(votes):
        reading = Reading(np.zeros((4, 4), np.uint8), [], 1, Counter(votes), sure=len(votes) == 1)
        return Row(0, {}, False, 1, reading)

    rows = [line and row([line] if isinstance(line, str) else line) for line in lines]
    return settle(Listing(None, 0, rows), set(names))


def test_the_parser_and_the_applications_names_settle_misreadings(engine):
    lines, doubts = settled(
        "import bpy",
        "bpy.ops.mesh.primitive_cyIinder_add(location=(0, 1, 2], radius=1, depth=2)",
        "pole = bpy.context,object",
        "p0le.constraints.new('TRACK_T0')",
        ["pole.name = 'a\"", "pole.name = 'a'"],
        "scene.eevee.use_bloom = True",
        names=engine.real_names(),
    )
    assert lines[1:] == [
        "bpy.ops.mesh.primitive_cylinder_add(location=(0, 1, 2), radius=1, depth=2)",
        "pole = bpy.context.object",
        "pole.constraints.new('TRACK_TO')",
        "pole.name = 'a'",
        "scene.eevee.use_bloom = True",
    ]
    assert doubts == {}


def test_a_number_is_never_guessed():
    lines, doubts = settled(["size = 0.38", "size = 0.33"], None, "depth = 1O.5")
    assert (lines[0], lines[2]) == ("size = 0.38", "depth = 1O.5")
    assert doubts == {1: "has a number that was hard to read", 2: "was never on screen"}


@pytest.fixture
def chaptered(tmp_path):
    times = record(
        tmp_path / "shapes.mp4", [CUBE, f"{CUBE}\n\n{CONE}"], Look(font_size=18, **QUICK)
    )
    chapters = [
        {"start_time": 0, "title": "A box"},
        {"start_time": times[0][1], "title": "A spike"},
    ]
    details = {
        "title": "Two shapes",
        "channel": "Lessons",
        "license": "CC BY",
        "chapters": chapters,
    }
    write(tmp_path / "shapes.info.json", json.dumps(details))
    write(
        tmp_path / "shapes.srt",
        "1\n00:00:00,500 --> 00:00:02,000\nWe start with a plain box.\n\n"
        "2\n00:00:03,500 --> 00:00:05,000\nA cone makes a good spike.\n",
    )
    return tmp_path / "shapes.mp4"


def test_chapters_give_verified_skills_and_a_broken_video_stops_nothing(wiki, tmp_path, chaptered):
    report = distill_sources([write(tmp_path / "empty.mp4", b""), chaptered], "blender", wiki)
    assert [resource.status for resource in report.resources] == ["failed", "distilled"]
    box, spike = report.skills
    assert [(s.meta.skill_name, s.status) for s in report.skills] == [
        ("Two shapes: A box", "verified"),
        ("Two shapes: A spike", "verified"),
    ]
    assert b"cone" not in box.code["code/skill.py"]
    source = spike.meta.sources[0]
    assert (source.type, source.channel, source.licence) == ("video", "Lessons", "CC BY")
    assert source.seconds[0][0] >= 3
    assert "visual/source-1.jpg" in spike.files
    assert b"A cone makes a good spike." in spike.files["text/overview.md"]
    assert distill_sources([chaptered], "blender", wiki).resources[0].status == "skipped"


def test_code_that_fails_still_leaves_the_steps(wiki, tmp_path):
    record(
        tmp_path / "a.mp4",
        [CUBE, f"{CUBE}\n\nbpy.data.absent.clear()"],
        Look(font_size=18, **QUICK),
    )
    skills = distill_sources([tmp_path / "a.mp4"], "blender", wiki).skills
    assert [skill.status for skill in skills] == ["failed", "reference"]


def test_a_model_gets_speech_frames_and_code_by_time(wiki, server, monkeypatch, chaptered):
    monkeypatch.setenv("STILLROOM_BASE_URL", server.url)
    server.replies = [completion('{"skills": []}')] * 2
    distill_sources([chaptered], "blender", wiki, model="any")
    second = [
        part.get("text", "PICTURE") for part in server.requests[1][2]["messages"][1]["content"]
    ]
    wanted = ("primitive_cube_add", "A cone makes", "PICTURE")
    places = [next(at for at, part in enumerate(second) if words in part) for words in wanted]
    assert places == sorted(places)
    assert any(CONE in part and "at 0:0" in part for part in second)


def test_a_long_video_without_code_gives_illustrated_steps_by_topic(wiki, tmp_path):
    talk = ["Unwrap the seams on the island.", "Pose the armature by its bones."]
    minutes = [f"00:{n // 3:02}:{n % 3 * 2}" for n in range(21)]
    cues = [f"{n + 1}\n{at}0,000 --> {at}9,000\n{talk[n >= 12]}\n" for n, at in enumerate(minutes)]
    write(tmp_path / "workshop.srt", "\n".join(cues))
    skills = distill_sources([clip(tmp_path / "workshop.mp4", 21, 20)], "blender", wiki).skills
    assert [skill.status for skill in skills] == ["reference", "reference"]
    assert "armature" in skills[1].meta.skill_name
    assert skills[1].meta.sources[0].seconds[0][0] == pytest.approx(240, abs=1)
    assert b"(../visual/step-09.jpg)" in skills[1].files["text/overview.md"]
    assert "visual/step-09.jpg" in skills[1].files
