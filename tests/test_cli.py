"""The installed program, as a script would call it."""

import os
import subprocess

import pytest
from support import PROGRAM, RING, run, write

CARD = {"skill_id", "skill_name", "domain", "category_path", "status", "exec_ok", "source", "path"}
ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.mark.parametrize("locale", [{}, ASCII])
def test_a_skills_life_under_untidy_paths(tmp_path, locale):
    wiki = ("--wiki", tmp_path / "моя wiki")
    folder = tmp_path / "учебник [new]"
    write(folder / "данные 1.txt", "0.4")
    script = f'"""Золотое кольцо на столе, 金の指輪."""\n{RING}'
    script += 'bpy.context.object.scale.z = float(open("данные 1.txt").read())\n'
    source = write(folder / "золотое кольцо.py", script)

    status, report = run("distill", "-d", "blender", folder, tmp_path / "absent", *wiki, **locale)
    (card,) = report["skills"]
    assert (status, card.keys()) == (1, CARD)
    assert (card["skill_name"], card["status"], card["source"]) == (
        "Золотое кольцо",
        "verified",
        str(source),
    )
    assert [r["status"] for r in report["resources"]] == ["distilled", "failed"]
    assert run("list", *wiki, **locale) == (0, {"skills": [card]})
    assert "金の指輪" in run("show", card["skill_id"], *wiki, **locale)[1]["overview"]

    plain = subprocess.run(
        [PROGRAM, "show", card["skill_id"], *wiki],
        capture_output=True,
        env=os.environ | locale,
        check=True,
    )
    assert b"[new]" in plain.stdout

    status, verified = run("verify", "--parameters", *wiki, **locale)
    assert (status, verified["skills"][0]["parameter_checks"]["ring_radius"]["result"]) == (
        0,
        "live",
    )
    assert run("remove", card["skill_id"], *wiki, **locale)[0] == 0
    assert run("list", "--all", *wiki, **locale) == (0, {"skills": []})


@pytest.mark.parametrize(
    ("arguments", "status", "kind"),
    [
        (["distill", "a.py"], 2, "usage"),
        (["distill", "-d", "maya", "a.py"], 2, "usage"),
        (["distill", "-d", "blender", "--distiller", "model", "a.py"], 2, "usage"),
        (["list", "--nonsense"], 2, "usage"),
        (["list", "-d", "maya"], 2, "usage"),
        (["show", "nothing"], 1, "not_found"),
        (["verify", "nothing"], 1, "not_found"),
    ],
)
def test_errors_are_one_object(arguments, status, kind):
    found, reply = run(*arguments)
    assert (found, reply["error"]["kind"]) == (status, kind)
    assert reply["error"].keys() == {"kind", "message", "remedy"}


def test_a_wrong_setting_is_named():
    assert "STILLROOM_TIME_LIMIT" in run("list", STILLROOM_TIME_LIMIT="soon")[1]["error"]["message"]


def test_without_a_sandbox_it_refuses_until_told(tmp_path):
    call = ("distill", "-d", "blender", write(tmp_path / "ring.py", RING), "--wiki", tmp_path / "w")
    assert "--no-sandbox" in run(*call, STILLROOM_SANDBOX="seatbelt")[1]["error"]["remedy"]
    assert (
        run(*call, "--no-sandbox", STILLROOM_SANDBOX="seatbelt")[1]["skills"][0]["status"]
        == "verified"
    )


def test_doctor_names_what_is_missing(tmp_path):
    assert run("doctor")[0] == 0
    status, report = run(
        "doctor", PATH=str(tmp_path), STILLROOM_BLENDER="absent", STILLROOM_SANDBOX="bubblewrap"
    )
    missing = {check["name"] for check in report["checks"] if not check["ok"] and check["remedy"]}
    assert (status, missing) == (1, {"sandbox", "blender", "excel", "ppt", "web", "git"})
