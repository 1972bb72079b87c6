"""Plans across domains, with a scripted model and with none."""

import json
import re
import zipfile
from pathlib import Path

import pytest
from PIL import ImageChops
from pydantic import ValidationError
from stillroom.agent.plans import Graph
from stillroom.render.pictures import open_picture
from support import completion, run, tool_call


def subtask(name, domain, *needs):
    return {"id": name, "domain": domain, "brief": f"Do {name}.", "needs": needs}


def scripted(body):
    said, shape = (
        json.dumps(body["messages"]),
        body.get("response_format", {}).get("json_schema", {}).get("name"),
    )
    if shape == "Graph":
        nodes = [
            subtask("vase", "blender"),
            subtask("deck", "ppt", "vase"),
            subtask("doomed", "cad"),
            subtask("after", "cad", "doomed"),
        ]
        return completion(json.dumps({"subtasks": nodes}))
    if shape == "Plan":
        return completion('{"steps": ["Do it."], "needs": []}')
    if "tool_call_id" in said or "Do doomed" in said:
        return completion("Done.")
    if render := re.search(r"/\S+/render\.png", said):
        return tool_call(
            "apply_skill", skill_id="starter-photo-slide", parameters={"picture": render[0]}
        )
    return tool_call("apply_skill", skill_id="starter-turned-vessel")


def shows_render_of(deck, earlier):
    package = zipfile.ZipFile(deck["artifact"])
    (picture,) = [package.read(name) for name in package.namelist() if "media/" in name]
    one, other = (
        open_picture(data).resize((8, 8))
        for data in (picture, Path(earlier["renders"][0]).read_bytes())
    )
    return max(ImageChops.difference(one, other).tobytes()) < 8


def test_a_render_goes_into_a_deck_and_a_failure_stops_only_its_dependants(server, tmp_path):
    server.script = scripted
    call = (
        "run",
        "A vase, on a slide",
        "--plan",
        "efficiency",
        "--model",
        "m",
        "--strategy",
        "random",
        "--out",
        tmp_path / "o",
    )
    status, record = run(*call, STILLROOM_BASE_URL=server.url, STILLROOM_STARTER="1")
    assert (status, [node["status"] for node in record["nodes"]]) == (
        1,
        ["done", "done", "failed", "skipped"],
    )
    trace = json.loads((tmp_path / "o/deck/run.json").read_text())
    assert (
        trace["calls"][0]["failed"],
        shows_render_of(record["nodes"][1], record["nodes"][0]),
    ) == (False, True)
    assert json.loads((tmp_path / "o/plan.json").read_text()) == record


@pytest.mark.parametrize(
    "more", [", then put it on a", " in CAD. Put the CAD sheet on a PowerPoint"]
)
def test_with_no_model_a_plan_follows_the_sentences(more):
    brief = f"A drilled plate with a hole grid{more} photo slide."
    status, record = run("run", brief, "--plan", "simplicity", STILLROOM_STARTER="1")
    assert (status, [(node["domain"], node["needs"]) for node in record["nodes"]]) == (
        0,
        [("cad", []), ("ppt", ["cad"])],
    )
    assert shows_render_of(record["nodes"][1], record["nodes"][0])


@pytest.mark.parametrize(
    ("nodes", "said"),
    [
        ([subtask("a", "ppt", "b"), subtask("b", "web", "a")], "cycle"),
        ([subtask("a", "ppt", "ghost")], "no subtask"),
        ([subtask("../a", "ppt")], "plain id"),
        (
            [subtask("a", "ppt"), subtask("b", "ppt"), subtask("c", "ppt", "a", "b")],
            "two documents",
        ),
    ],
)
def test_an_unsound_graph_is_refused(nodes, said):
    with pytest.raises(ValidationError, match=said):
        Graph(subtasks=nodes)
