"""Randomness comes from `seed`, never from the clock."""

import ast
import re

from ....backends.pysource.entry import add_import, add_parameters, add_prologue
from ....backends.pysource.scopes import Scopes
from ....backends.pysource.script import Script, called

_SEEDS = re.compile(r"((np|numpy)\.)?random\.seed|seed")
_GENERATOR = re.compile(r".*\b(Random|default_rng|RandomState)")
_CLOCK = re.compile(r"\btime\(|time_ns\(|\.now\(")


def remove_seeding(script: Script) -> int:
    """Take out seeding from the clock or a constant, and return the constant."""
    scopes = Scopes(script)
    gone, constants = [], []
    for call in script.nodes(ast.Call):
        if _SEEDS.fullmatch(called(call)) and isinstance(script.parent(call), ast.Expr):
            value = scopes.value(call.args[0]) if call.args else ast.Constant(None)
            in_loop = any(isinstance(n, ast.For | ast.While) for n in script.ancestors(call))
            if isinstance(value, ast.Constant) and not in_loop:
                constants += [value.value] if isinstance(value.value, int) else []
            elif not _CLOCK.search(ast.unparse(value)):
                continue
            gone.append(script.statement(call))
    if script.remove(gone):
        script.note("Replaced its own seeding with the parameter `seed`.")
    return next(filter(None, constants), 0)


def add_seed(script: Script, default: int) -> None:
    calls = script.nodes(ast.Call)
    unseeded = [call for call in calls if _GENERATOR.fullmatch(called(call)) and not call.args]
    names = {called(call) for call in calls if not _GENERATOR.fullmatch(called(call))}
    lines = [
        f"{module}.seed(seed)"
        for module in ("random", "np.random", "numpy.random")
        if any(name.rpartition(".")[0] == module for name in names)
    ]
    from_random = any(node.module == "random" for node in script.nodes(ast.ImportFrom))
    script.replace((call, f"{called(call)}(seed)") for call in unseeded if not call.keywords)
    if from_random and "random.seed(seed)" not in lines:
        add_import(script, "from random import seed as seed_random")
        lines.append("seed_random(seed)")
    if lines:
        add_prologue(script, "\n".join(lines))
    if lines or unseeded:
        add_parameters(script, {"seed": ("int", str(default))})
