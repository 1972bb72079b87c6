"""Search and selection."""

import json
import logging
import shutil

import pytest
from stillroom import StillroomError, Wiki, search_skills
from stillroom.wiki.schema import Run, Source
from stillroom.wiki.skill import hash_files
from support import completion, put, run, skill, write

MODEL = "Xenova/all-MiniLM-L6-v2"


@pytest.fixture
def library(wiki):
    video = [Source(type="video", uri="https://example.com/lamps")]
    put(
        wiki,
        "rim-light",
        about="Lamps that outline a subject.",
        path=("lighting", "studio"),
        sources=video,
    )
    put(wiki, "ocean", about="Waves on the sea.", overview="It uses a Gerstner displacement.")
    put(
        wiki,
        "table",
        about="Ein Café-Tisch. Деревянный стол. 木製の机を作る。 लकड़ी की मेज़",
        domain="general",
    )
    return wiki


def found(wiki, query, **options):
    return [card["skill_id"] for card in search_skills(query, wiki, **options)]


@pytest.mark.parametrize("query", ["cafe", "TISCH", "деревянные столы", "木製", "机", "मेज़"])
def test_other_languages_are_found(library, query):
    assert found(library, query) == ["table"]


def test_the_papers_bm25_sees_the_description_and_fusion_the_full_text(library):
    assert found(library, "studio lighting", method="bm25") == ["rim-light"]
    assert found(library, "gerstner", method="bm25") == []
    assert found(library, "gerstner", k=100) == ["ocean"]
    assert found(library, "the of ???") == []


def test_a_real_embedding_model_finds_other_words_for_the_same_thing(library, monkeypatch):
    assert found(library, "stormy water") == []
    monkeypatch.setenv("STILLROOM_EMBEDDING_MODEL", MODEL)
    assert found(library, "stormy water")[0] == "ocean"
    assert found(library, "木製") == ["table"]


def test_a_model_that_cannot_be_had_is_said_once(library, monkeypatch, tmp_path, caplog):
    monkeypatch.setenv("STILLROOM_EMBEDDING_MODEL", str(tmp_path))
    with caplog.at_level(logging.WARNING):
        assert [found(library, "waves", method=m) for m in ("fusion", "embedding")] == [
            ["ocean"]
        ] * 2
    assert caplog.text.count("cannot be had") == 1


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"domain": "general"}, ["table"]),
        ({"category": "lighting"}, ["rim-light"]),
        ({"category": "geometry/meshes", "domain": "blender"}, ["ocean"]),
        ({"source": "video"}, ["rim-light"]),
        ({"source": "example.com"}, ["rim-light"]),
        ({"statuses": ["verified"]}, []),
    ],
)
def test_filters(library, filters, expected):
    assert found(library, "lamps waves tisch", **filters) == expected


def test_among_equals_a_verified_skill_leads_and_an_edited_one_is_hidden(wiki):
    code = skill("pass")
    proof = [Run(engine="blender", version="4.5", code_hash=hash_files(code))]
    put(wiki, "a-cube", code, about="A box.")
    proven = put(wiki, "b-cube", code, about="A box.", verification=proof)
    assert found(wiki, "box") == ["b-cube", "a-cube"]
    write(proven.path / "code/skill.py", "changed = True")
    assert found(wiki, "box") == ["a-cube"]


def test_the_index_persists_and_follows_the_folders(library, monkeypatch):
    assert found(library, "fog") == []
    read, original = [], Wiki.read
    monkeypatch.setattr(
        Wiki, "read", lambda self, folder: read.append(folder.name) or original(self, folder)
    )
    ocean = library.root / "blender/ocean"
    write(ocean / "text/overview.md", "Fog lies over it.")
    shutil.copytree(ocean, ocean.with_name("lake"))
    shutil.rmtree(library.root / "general")
    assert found(library, "fog tisch") == ["lake", "ocean"]
    assert read == ["lake", "ocean"]


def test_an_empty_wiki_and_a_wrong_call(wiki):
    assert found(wiki, "anything") == []
    with pytest.raises(StillroomError, match="no status"):
        found(wiki, "anything", statuses=["good"])
    assert run("search", " ", "--wiki", wiki.root)[0] == 2


def test_metabrowse_shows_twenty_and_keeps_five_real_picks(wiki, server):
    for number in range(25):
        put(wiki, f"tree-{number}", about="A tree.")
    picks = [
        {"skill_id": name, "reason": "Fits."}
        for name in ("invented", "tree-0", "tree-0", *(f"tree-1{n}" for n in range(8)))
    ]
    server.replies = [
        completion(json.dumps({"picks": chosen, "gaps": []})) for chosen in (picks, [])
    ]
    options = ("--wiki", wiki.root, "--model", "any")
    _, routed = run("route", "a tree", *options, STILLROOM_BASE_URL=server.url)
    assert len(routed["shortlist"]) == 20
    assert [(card["skill_id"], card["reason"]) for card in routed["skills"]][:2] == [
        ("tree-0", "Fits."),
        ("tree-10", "Fits."),
    ]
    assert len(routed["skills"]) == 5
    assert run("route", "no tree", *options, STILLROOM_BASE_URL=server.url)[1]["skills"] == []


@pytest.mark.parametrize(
    ("strategy", "count"), [("bm25", 1), ("both", 1), ("random", 3), ("none", 0)]
)
def test_other_strategies_need_no_model(library, strategy, count):
    assert (
        len(run("route", "waves", "--strategy", strategy, "--wiki", library.root)[1]["skills"])
        == count
    )
