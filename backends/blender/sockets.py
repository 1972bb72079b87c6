"""Principled BSDF inputs that a script addresses by number.

Their order changed in Blender 3.0 and again in 4.0, mostly without an error to show for it: the
old number for Metallic now sets Alpha. The script's own comments, names and values tell which
order it was written for.
"""

import ast
import difflib
import re

from ..pysource.migrations import find_all
from ..pysource.scopes import Scopes
from ..pysource.script import Located, Script
from ..pysource.words import words

_FIRST = ("Base Color", "Subsurface", "Subsurface Radius", "Subsurface Color")
_MIDDLE = (
    *("Metallic", "Specular", "Specular Tint", "Roughness", "Anisotropic", "Anisotropic Rotation"),
    *("Sheen", "Sheen Tint", "Clearcoat", "Clearcoat Roughness", "IOR", "Transmission"),
    *("Transmission Roughness", "Emission"),
)
_LAST = ("Alpha", "Normal", "Clearcoat Normal", "Tangent")
_CURRENT = (
    *("Base Color", "Metallic", "Roughness", "IOR", "Alpha", "Normal", "Weight"),
    *("Diffuse Roughness", "Subsurface Weight", "Subsurface Radius", "Subsurface Scale"),
    *("Subsurface IOR", "Subsurface Anisotropy", "Specular IOR Level", "Specular Tint"),
    *("Anisotropic", "Anisotropic Rotation", "Tangent", "Transmission Weight", "Coat Weight"),
    *("Coat Roughness", "Coat IOR", "Coat Tint", "Coat Normal", "Sheen Weight", "Sheen Roughness"),
    *("Sheen Tint", "Emission Color", "Emission Strength"),
)
_ORDERS = {
    "4.3": _CURRENT,
    "3.0": (
        *_FIRST,
        "Subsurface IOR",
        "Subsurface Anisotropy",
        *_MIDDLE,
        "Emission Strength",
        *_LAST,
    ),
    "2.91": (*_FIRST, *_MIDDLE, "Emission Strength", *_LAST),
    "2.80": (*_FIRST, *_MIDDLE, *_LAST),
}
_TAKES_SEVERAL = re.compile(r"Color$|Radius$|Normal$|^Tangent$|^Emission$")
_RARELY_SET = re.compile(r"^Weight$|Normal$|^Tangent$|Subsurface (IOR|Anis)|^Diffuse Roughness$")
_PRINCIPLED = re.compile(r"principled|\bnode_tree\.nodes\[0\]", re.IGNORECASE)


def name_numbered_inputs(script: Script) -> None:
    scopes = Scopes(script)
    uses = [
        (node, found["N"], found["N"].value)
        for node, found in find_all(script, "X.inputs[N]")
        if isinstance(found["N"], ast.Constant)
        and isinstance(found["N"].value, int)
        and found["N"].value > 0
        and _is_principled(found["X"], scopes, script)
    ]
    scores = {
        version: sum(
            _fit(order[at] if at < len(order) else "", node, script) for node, _, at in uses
        )
        for version, order in _ORDERS.items()
    }
    best = [version for version, score in scores.items() if score == max(scores.values())]
    readings = {tuple(_ORDERS[version][at : at + 1] for *_, at in uses) for version in best}
    if "4.3" in best or len(readings) > 1:
        return
    order = _ORDERS[best[-1]]
    script.replace((number, f'"{order[at]}"') for _, number, at in uses if at < len(order))
    script.note(f"Named Principled BSDF inputs that were numbered as in Blender {best[-1]}.")


def _is_principled(node: ast.expr, scopes: Scopes, script: Script) -> bool:
    text = scopes.spelled_out(node)
    if isinstance(node, ast.Name):  # a name that is reused means what it was last given
        binders = scopes.bound(scopes.owner(node, node.id)).get(node.id, [])
        lines = [n for n in map(script.parent, binders) if isinstance(n, ast.Assign)]
        if earlier := [line for line in lines if line.lineno < node.lineno]:
            text = scopes.spelled_out(max(earlier, key=lambda line: line.lineno).value)
    return bool(_PRINCIPLED.search(text)) and "world" not in text


def _fit(socket: str, use: Located, script: Script) -> int:
    """How well a socket's name suits the line that sets it."""
    line = script.statement(use)
    above = script.line(line.lineno - 1).strip()
    hints = words(script.line(line.lineno).partition("]")[2] + (above if above[:1] == "#" else ""))
    wanted = [word for word in words(socket) if word not in ("weight", "color", "level")]
    if not wanted and socket != "Weight":
        return -10
    score = 3 * all(difflib.get_close_matches(word, hints, cutoff=0.8) for word in wanted or ["?"])
    if isinstance(line, ast.Assign):
        score -= bool(_RARELY_SET.search(socket))
        if isinstance(line.value, ast.Constant | ast.Tuple | ast.List):
            several = not isinstance(line.value, ast.Constant)
            score -= 10 * (several != bool(_TAKES_SEVERAL.search(socket)) and "Tint" not in socket)
    return score
