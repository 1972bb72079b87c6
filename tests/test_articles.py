import html
import json

import pytest
from stillroom.distill.distillers.extract.blocks import join_blocks
from support import Server, context, evidence, picture, resources, write

CODE = "import bpy\n\nfor i in range(3):\n    if i < 2 and i > 0:\n\n        print('a & b',  i)"
LINES = [html.escape(line) for line in CODE.split("\n")]
SPACED = [line.replace(" ", "&nbsp;") for line in LINES]
NUMBERS = "\n".join(str(n + 1) for n in range(len(LINES)))
PROSE = "This paragraph explains the technique at enough length to be taken for the article itself."


def each(template, lines=LINES):
    return "".join(template.format(line, n) for n, line in enumerate(lines, 1))


MARKUPS = {
    "plain": "<pre><code>" + each("{0}\n") + "</code></pre>",
    "spans": "<pre>" + each("<span class=line><span class=k>{0}</span></span>\n") + "</pre>",
    "br": "<pre>" + each("{0}<br>") + "</pre>",
    "br outside pre": "<p><code>" + each("{0}<br>", SPACED) + "</code></p>",
    "div per line": "<pre><code>" + each("<div>{0}</div>") + "</code></pre>",
    "div per line, laid out": "<div class=code>\n" + each("  <div>{0}</div>\n", SPACED) + "</div>",
    "div and br": "<pre>" + each("<div class=token-line>{0}<br></div>") + "</pre>",
    "number column": f"<table><tr><td class=linenos><pre>{NUMBERS}</pre></td><td><pre>"
    + each("{0}\n")
    + "</pre></td></tr></table>",
    "unmarked number column": f"<table><tr><td><pre>{NUMBERS}</pre></td><td><pre>"
    + each("{0}\n")
    + "</pre></td></tr></table>",
    "row per line": "<table>"
    + each("<tr><td class=blob-num>{1}</td><td>{0}</td></tr>")
    + "</table>",
    "inline numbers": "<pre>" + each("<span class=linenos>{1}</span>{0}\n") + "</pre>",
    "list item": "<ol><li>Type this:<pre>" + each("{0}\n") + "</pre></li></ol>",
    "item per line": "<pre><ol>" + each("<li>{0}</li>") + "</ol></pre>",
    "non-breaking": "<pre>" + each("{0}\n", SPACED) + "</pre>",
    "prompts": "<pre>"
    + "\n".join(("&gt;&gt;&gt; " if n < 3 else "... ") + x for n, x in enumerate(LINES))
    + "</pre>",
    "copy button": "<pre><button>Copy</button><code>" + each("{0}\n") + "</code></pre>",
}


def page(body):
    around = "<nav><a href=/>Home page link</a></nav>"
    return (
        f"<html><body>{around}<article><h1>Rings</h1><p>{PROSE}</p>{body}</article></body></html>"
    )


def listings(source):
    return [piece for piece in evidence(source).pieces if piece.kind == "code"]


@pytest.mark.parametrize("name", MARKUPS)
def test_code_is_as_its_author_typed_it(tmp_path, name):
    (found,) = listings(write(tmp_path / "a.html", page(MARKUPS[name]).encode()))
    assert (found.text, found.console) == (CODE, False)


def indented(margin):
    return "".join(f"{margin}{line}\n" for line in CODE.split("\n"))


NOTEBOOK = {
    "nbformat": 4,
    "nbformat_minor": 4,
    "metadata": {},
    "cells": [
        {"cell_type": "markdown", "metadata": {}, "source": ["# Rings\n", PROSE]},
        {
            "cell_type": "code",
            "metadata": {},
            "outputs": [],
            "execution_count": 1,
            "source": f"%time\n{CODE}",
        },
    ],
}
FORMATS = {
    "a.html": page(MARKUPS["plain"]),
    "a.md": f"---\ntitle: x\n---\n# Rings\n\n{PROSE}\n\n```python\n{CODE}\n```\n",
    "list.md": f"# Rings\n\n1. {PROSE}\n\n   ```py\n{indented('   ')}   ```\n",
    "a.rst": f"Rings\n=====\n\n{PROSE}\n\n.. code-block:: python\n   :linenos:\n\n{indented('   ')}",
    "a.ipynb": json.dumps(NOTEBOOK),
}


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_every_format_gives_the_same_evidence(tmp_path, name, encoding, newline):
    data = FORMATS[name].replace("\n", newline).encode(encoding)
    found = evidence(write(tmp_path / name, data))
    assert found.title == "Rings"
    assert [(p.text, p.section) for p in found.pieces] == [(PROSE, ["Rings"]), (CODE, ["Rings"])]


def test_a_transcript_is_marked_and_loses_its_answers(tmp_path):
    (found,) = listings(write(tmp_path / "a.md", "```\n>>> x = 1\n>>> x\n1\n```"))
    assert (found.text, found.console) == ("x = 1\nx", True)


def test_restructured_text_cannot_include_a_file(tmp_path):
    private = write(tmp_path / "private.txt", "hunter2")
    found = evidence(write(tmp_path / "a.rst", f"{PROSE}\n\n.. include:: {private}\n"))
    assert [piece.text for piece in found.pieces] == [PROSE]


def test_a_local_article_brings_its_pictures(tmp_path):
    write(tmp_path / "img/my ring.png", picture())
    (found,) = evidence(write(tmp_path / "a.md", "![A ring](img/my%20ring.png)")).pictures()
    assert found.text == "A ring"


def test_an_article_by_address_with_its_pictures_and_licence(server):
    with Server() as intranet:
        intranet.pages["/x.png"] = (200, {}, picture("blue"))
        body = f"""<p>Größe und Farbe des Ringes sind frei wählbar, wie dieser Absatz zeigt.</p>
            <img src="ring.png" alt="Ring"><img src="{intranet.url}/x.png"><img src="/leads-in.png">
            <a rel="license" href="https://creativecommons.org/licenses/by-sa/4.0/">CC</a>"""
        kind = {"Content-Type": "text/html; charset=iso-8859-1"}
        server.pages = {
            "/old": (301, {"Location": "/post/"}, b""),
            "/post/": (200, kind, page(body).encode("latin-1")),
            "/post/ring.png": (200, {}, picture()),
            "/leads-in.png": (302, {"Location": f"{intranet.url}/x.png"}, b""),
        }
        (resource,), found = resources(f"{server.url}/old"), evidence(f"{server.url}/old")
        assert intranet.requests == []
    assert resource.licence == "CC-BY-SA-4.0"
    assert [piece.text for piece in found.pictures()] == ["Ring"]
    assert any(piece.text.startswith("Größe") for piece in found.pieces)


@pytest.mark.parametrize(("status", "said"), [(404, "HTTP 404"), (403, "pass the local file")])
def test_a_page_that_cannot_be_had_names_the_cause(server, status, said):
    server.pages["/a"] = (status, {}, b"")
    (found,) = resources(server.url.replace("//", "//me:hunter2@") + "/a")
    assert found.status == "failed"
    assert said in found.reason
    assert "hunter2" not in found.uri + found.reason


def test_a_download_past_the_limit_names_the_setting(server, monkeypatch):
    monkeypatch.setenv("STILLROOM_MAX_FILE_MB", "1")
    server.pages["/a.md"] = (200, {}, bytes(2_000_000))
    assert "STILLROOM_MAX_FILE_MB" in resources(f"{server.url}/a.md")[0].reason


def groups(tmp_path, *sections):
    text = "".join(f"## {heading}\n\n```python\n{code}\n```\n\n" for heading, code in sections)
    found = join_blocks(evidence(write(tmp_path / "a.md", text)).pieces, context().domain)
    return [group.code.split() for group in found]


CUBE, CONE = "bpy.ops.mesh.primitive_cube_add()", "bpy.ops.mesh.primitive_cone_add(depth=SIZE)"
GRAB, MOVE = "thing=bpy.context.object", "thing.location.z=1"


def test_blocks_that_build_one_thing_join(tmp_path):
    steps = [("Set up", "import bpy"), ("Shape", f"{CUBE}\n{GRAB}"), ("Place", MOVE)]
    assert groups(tmp_path, *steps) == [["import", "bpy", CUBE, GRAB, MOVE]]


def test_a_new_result_is_its_own_skill_and_borrows_only_definitions(tmp_path):
    found = groups(tmp_path, ("A cube", f"import bpy\nSIZE = 2\n{CUBE}"), ("A cone", CONE))
    opening = ["import", "bpy", "SIZE", "=", "2"]
    assert found == [[*opening, CUBE], [*opening, CONE]]


def test_the_complete_listing_replaces_its_steps(tmp_path):
    whole = f"import bpy\n{CUBE}\n{GRAB}\n{MOVE}"
    steps = [("Shape", f"import bpy\n{CUBE}\n{GRAB}"), ("Place", MOVE), ("The full script", whole)]
    assert groups(tmp_path, *steps) == [whole.split()]


def test_transcripts_excerpts_and_look_ups_give_nothing(tmp_path):
    blocks = [f">>> {CUBE}\n{{'FINISHED'}}", f"...\n{CUBE}", "print(bpy.data.objects)"]
    assert groups(tmp_path, *(("Notes", block) for block in blocks)) == []
