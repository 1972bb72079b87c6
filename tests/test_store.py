import json
import subprocess
import sys
from pathlib import Path

import pytest
from stillroom import StillroomError, Wiki
from stillroom.wiki.contract import parameter_schema
from stillroom.wiki.schema import Meta, Run
from stillroom.wiki.skill import hash_files
from stillroom.wiki.store import mint_id

CODE = {"code/skill.py": b"def apply(scene):\n    pass\n"}


def meta(skill_id="ring-1", **run):
    runs = [Run(engine="e", version="1", code_hash=hash_files(CODE), **run)] if run else []
    fields = {"skill_name": "Ring", "domain": "blender", "category_path": ["geometry"]}
    return Meta(skill_id=skill_id, verification=runs, **fields)


@pytest.mark.parametrize(
    ("run", "files", "status", "exec_ok"),
    [
        ({"error": None}, CODE, "verified", True),
        ({"stand_in": True}, CODE, "stand_in", True),
        ({"error": "no"}, CODE, "failed", False),
        ({}, CODE, "untried", None),
        ({}, {"text/overview.md": b"Words"}, "reference", None),
        ({"error": None}, {"code/skill.py": b"other"}, "edited", None),
        ({"error": None}, {**CODE, "code/assets/new.csv": b"1"}, "edited", None),
        (
            {"error": None},
            {"code/skill.py": CODE["code/skill.py"].replace(b"\n", b"\r\n")},
            "verified",
            True,
        ),
    ],
)
def test_status_follows_from_the_folder(wiki, run, files, status, exec_ok):
    wiki.write(meta(**run), files)
    card = wiki.get("ring-1").card()
    assert (card["status"], card["exec_ok"]) == (status, exec_ok)
    assert bool(wiki.skills()) == (status not in ("edited", "failed"))
    assert bool(wiki.skills(verified=True)) == (status in ("verified", "stand_in"))
    assert len(wiki.skills(hidden=True)) == 1


def test_a_failed_replacement_keeps_the_old_skill(wiki, monkeypatch):
    wiki.write(meta(), CODE)
    rename = Path.rename

    def fail_to_arrive(source, target):
        if source.parent.name == "staging":
            raise OSError("disk full")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", fail_to_arrive)
    with pytest.raises(OSError, match="disk full"):
        wiki.write(meta(), {"code/skill.py": b"new"})
    assert wiki.get("ring-1").code == CODE


def test_several_processes_write_whole_skills(wiki):
    program = """if True:
        import sys
        from stillroom import Wiki
        from stillroom.wiki.schema import Meta
        for n in range(12):
            for name in ("shared", f"own-{sys.argv[2]}-{n}"):
                meta = Meta(skill_id=name, skill_name=sys.argv[2], domain="blender", category_path=[])
                Wiki(sys.argv[1]).write(meta, {"text/overview.md": sys.argv[2].encode()})
    """
    writers = [subprocess.Popen([sys.executable, "-c", program, wiki.root, who]) for who in "abc"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    skills = wiki.skills()
    assert len(skills) == 37
    assert all(s.files["text/overview.md"].decode() == s.meta.skill_name for s in skills)


def test_names_cannot_leave_the_wiki(wiki, tmp_path):
    with pytest.raises(StillroomError):
        wiki.write(meta("../out"), CODE)
    with pytest.raises(StillroomError):
        wiki.write(meta(), {"../../../out": b"x"})
    wiki.write(meta(), CODE)
    for name in ("..", "../blender", str(tmp_path), ""):
        with pytest.raises(StillroomError, match="no skill"):
            wiki.remove(name)
    assert [skill.meta.skill_id for skill in wiki.skills()] == ["ring-1"]


def test_a_damaged_or_newer_skill_is_named_and_the_rest_are_listed(wiki, caplog):
    for name in ("good", "damaged", "newer"):
        wiki.write(meta(name), CODE)
    (wiki.root / "blender/damaged/meta.json").write_text("{")
    (wiki.root / "blender/newer/meta.json").write_text('{"format": 2}')
    assert [skill.meta.skill_id for skill in wiki.skills()] == ["good"]
    assert "damaged" in caplog.text
    assert "Upgrade Stillroom" in caplog.text


def test_unknown_keys_and_a_byte_order_mark_survive(wiki):
    path = wiki.write(meta(), CODE).path / "meta.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"mine": 1}), "utf-8-sig")
    skill = wiki.get("ring-1")
    wiki.update(skill, skill.meta)
    assert json.loads(path.read_bytes())["mine"] == 1


def test_where_a_wiki_is_found(tmp_path, monkeypatch):
    monkeypatch.delenv("STILLROOM_DATA")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.delenv("STILLROOM_WIKI")
    assert Wiki().root == tmp_path / "data/stillroom/skills_wiki"
    (tmp_path / "skills_wiki").mkdir()
    assert Wiki().root == tmp_path / "skills_wiki"
    monkeypatch.setenv("STILLROOM_WIKI", "named")
    assert (Wiki().root.name, Wiki("given").root.name) == ("named", "given")


def test_ids_are_plain_and_never_pose_as_shipped():
    assert mint_id("Starter: кольцо/..", "a").startswith("koltso-")
    assert mint_id("x", "a") == mint_id("x", "a") != mint_id("x", "b")


def test_parameters_are_read_without_running_the_code():
    code = """raise SystemExit
def apply(scene, *, n: int = 2, tint: tuple[float, float] = (1, 0), data: Path = Path("assets/a.csv")): ...
"""
    found = parameter_schema(code)["properties"]
    assert found["n"] == {"type": "integer", "default": 2}
    assert (found["tint"]["maxItems"], found["data"]["format"]) == (2, "path")


@pytest.mark.parametrize(
    "signature",
    ["scene, n=1", "scene, *, n=1", "scene, *, n: int", "scene, *, p: Path = Path('/etc/passwd')"],
)
def test_breaches_of_the_contract_are_named(signature):
    with pytest.raises(StillroomError, match="`"):
        parameter_schema(f"def apply({signature}): ...")
