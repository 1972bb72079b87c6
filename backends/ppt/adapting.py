"""Tie a script that expects python-pptx's own template to whatever deck it is given."""

import ast
import re
from pathlib import Path

from ..domain import Domain
from ..pysource.documents import use_argument
from ..pysource.entry import add_epilogue, add_prologue, add_snippets, document_name
from ..pysource.migrations import find_all
from ..pysource.scopes import Scopes, unused_name
from ..pysource.script import Edit, Script

_SNIPPETS = Path(__file__).with_name("worker") / "snippets"
# The placeholders of each layout in that template.
_LAYOUTS = (
    ("title", "subtitle"),
    ("title", "body"),
    ("title", "text"),
    ("title", "body", "body"),
    ("title", "text", "body", "text", "body"),
    ("title",),
    (),
    ("title", "body", "text"),
    ("title", "pic", "text"),
)


def adapt(script: Script) -> None:
    scopes, edits = Scopes(script), list[Edit]()
    for node, found in find_all(script, "X.slide_layouts[N]"):
        number = scopes.value(found["N"])
        if isinstance(number, ast.Constant) and number.value in range(len(_LAYOUTS)):
            kinds = "".join(f', "{kind}"' for kind in _LAYOUTS[int(str(number.value))])
            edits.append((node, f"_layout({script.source(found['X'])}{kinds})"))
    if script.replace(edits):
        add_snippets(script, _SNIPPETS, "_layout")
        script.note("Chose layouts by their placeholders, not by their number.")
    if script.replace(
        (node, f"_nth_placeholder({script.source(found['X'])}, {script.source(found['N'])})")
        for node, found in find_all(script, "X.placeholders[N]")
    ):
        add_snippets(script, _SNIPPETS, "_nth_placeholder")
    if re.search(
        r"\.add_(?!slide|paragraph|run)\w+\(|\.slide_(width|height)\b|build_freeform", script.text
    ):
        deck, before = document_name(script), unused_name("before", Scopes(script).names())
        add_snippets(script, _SNIPPETS, "_as_new_deck", "_restore_size")
        add_prologue(script, f"{before} = _as_new_deck({deck})")
        add_epilogue(script, f"_restore_size({deck}, {before})")
        script.note("Fitted what it draws to the deck's own size.")


def adapt_import(script: Script, entry: str, domain: Domain) -> None:
    use_argument(script, entry, domain)
    adapt(script)
