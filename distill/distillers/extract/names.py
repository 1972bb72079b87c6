"""Names that a script uses and does not define."""

import ast
import math
import sys
from collections.abc import Mapping

from ....backends.pysource.entry import add_import
from ....backends.pysource.scopes import Scopes
from ....backends.pysource.script import Script
from ....backends.pysource.words import words


def supply_imports(script: Script, known: Mapping[str, str]) -> None:
    """Add the imports that tutorials leave out, as an application's console makes them."""
    if any(alias.name == "*" for alias in script.nodes(ast.alias)):
        known = {name: line for name, line in known.items() if line.startswith("import")}
    scopes = Scopes(script)
    statements = []
    for name in sorted(scopes.undefined()):
        uses = [script.parent(read) for read in scopes.reads(None, name)]
        as_module = all(isinstance(use, ast.Attribute) for use in uses)
        if name in known:
            statements.append(known[name])
        elif name in sys.stdlib_module_names and as_module:
            statements.append(f"import {name}")
        elif name in ("random", "uniform", "randint"):
            statements.append(f"from random import {name}")
        elif (
            len(name) > 1
            and name[0] != "_"
            and hasattr(math, name)
            and "import *" not in script.text
        ):
            statements.append(f"from math import {name}")
    for statement in statements:
        add_import(script, statement)
        script.note(f"Added `{statement}`.")


def mend_misspelt(script: Script) -> None:
    """`rainbowLights` is `rainbow_lights`, if that is the only definition with those words."""
    scopes = Scopes(script)
    edits = []
    for name in sorted(scopes.undefined()):
        same = [one for one in scopes.bound(script.tree) if _letters(one) == _letters(name)]
        if len(same) == 1 and len(name) > 3:
            edits += [(read, same[0]) for read in scopes.reads(None, name)]
            script.note(f"Corrected the name `{name}` to `{same[0]}`.")
    script.replace(edits)


def _letters(name: str) -> str:
    return "".join(words(name)) + "".join(filter(str.isdigit, name))
