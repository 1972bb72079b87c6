"""Apply a table of documented API changes, guided by the error that a run gave.

A rule fires if its `error` pattern is found in the message. The group `old` of that pattern fills
`{old}` in the rule's other fields, and `names` maps it to `{new}`. In `find` and `replace`, which
are Python, a single capital letter stands for any expression. A rule with `keyword` instead renames
that keyword argument to `rename` and rewrites its value, `V`. An empty result drops the match.
"""

import ast
import functools
import re
import tomllib
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from ...runtime.sandbox.worker import Failure
from .script import Edit, Located, Script, last_line

Bindings = dict[str, ast.expr]

_ATOMS = ast.Name | ast.Attribute | ast.Subscript | ast.Call | ast.Constant | ast.List
_TIGHT = ast.Attribute | ast.Subscript | ast.BinOp | ast.UnaryOp | ast.Starred


class Rule(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    error: str
    note: str
    names: dict[str, str] | None = None
    find: str = ""
    keyword: str = ""
    rename: str = ""
    replace: str = ""


@functools.cache
def load_rules(path: Path) -> list[Rule]:
    return [Rule.model_validate(rule) for rule in tomllib.loads(path.read_text("utf-8"))["rule"]]


def migrate(script: Script, failure: Failure, rules: list[Rule]) -> bool:
    """Apply the first rule that fits: at the failing statement or, failing that, wherever it can."""
    fitting = [filled for rule in rules if (filled := _filled(rule, failure.message))]
    for line in [*reversed(failure.lines), None]:
        for rule in fitting:
            found = [pair for pair in _matches(script, rule) if _is_at(script, pair[0], line)]
            if script.replace(_edits(script, rule, found)):
                script.note(rule.note)
                return True
    return False


def find_all(script: Script, pattern: str) -> list[tuple[Located, Bindings]]:
    """Every statement or expression that has the shape of `pattern`."""
    wanted: ast.AST = ast.parse(pattern).body[0]
    wanted = wanted.value if isinstance(wanted, ast.Expr) else wanted
    found: list[tuple[Located, Bindings]] = []
    for node in script.nodes(type(wanted)):
        bindings: Bindings = {}
        if isinstance(node, ast.stmt | ast.expr) and _fits(wanted, node, bindings):
            found.append((node, bindings))
    return found


def _filled(rule: Rule, message: str) -> Rule | None:
    match = re.search(rule.error, message)
    if match is None:
        return None
    old = match.groupdict().get("old") or ""
    if rule.names is not None and old not in rule.names:
        return None
    new = (rule.names or {}).get(old, "")
    fields = rule.model_dump(include={"note", "find", "keyword", "rename", "replace"})
    return rule.model_copy(
        update={k: text.replace("{old}", old).replace("{new}", new) for k, text in fields.items()}
    )


def _matches(script: Script, rule: Rule) -> list[tuple[Located, Bindings]]:
    if rule.keyword:
        return [(k, {"V": k.value}) for k in script.nodes(ast.keyword) if k.arg == rule.keyword]
    return find_all(script, rule.find)


def _is_at(script: Script, node: Located, line: int | None) -> bool:
    if line is None:  # elsewhere, only a string that was handed on to the failing line is safe
        return isinstance(node, ast.Constant)
    statement = script.statement(node)
    extent = node if hasattr(statement, "body") else statement
    return extent.lineno <= line <= last_line(extent)


def _edits(script: Script, rule: Rule, found: list[tuple[Located, Bindings]]) -> list[Edit]:
    edits: list[Edit] = []
    for node, bindings in found:
        call = script.parent(node)
        if rule.keyword and rule.rename:
            edits.append((node, f"{rule.rename}={_fill(script, rule.replace or 'V', bindings)}"))
        elif rule.keyword and isinstance(call, ast.Call):
            kept = [
                script.source(part) for part in (*call.args, *call.keywords) if part is not node
            ]
            edits.append((call, f"{script.source(call.func)}({', '.join(kept)})"))
        elif rule.replace:
            edits.append((node, _fill(script, rule.replace, bindings)))
        else:
            edits += script.removals([script.statement(node)])
    return edits


def _fill(script: Script, template: str, bindings: Bindings) -> str:
    result = Script(template)
    edits: list[Edit] = []
    for name in result.nodes(ast.Name):
        if value := bindings.get(name.id):
            loose = isinstance(result.parent(name), _TIGHT) and not isinstance(value, _ATOMS)
            text = script.source(value)
            edits.append(
                (name, f"({text})" if loose and not isinstance(value, ast.Tuple) else text)
            )
    result.replace(edits)
    return result.text.strip()


def _fits(pattern: object, node: object, bindings: Bindings) -> bool:
    if isinstance(pattern, ast.Name) and re.fullmatch("[A-Z]", pattern.id):
        if isinstance(node, ast.expr):
            bindings[pattern.id] = node
        return isinstance(node, ast.expr)
    if isinstance(pattern, list) and isinstance(node, list):
        pairs = zip(pattern, node, strict=False)
        return len(pattern) == len(node) and all(_fits(*pair, bindings) for pair in pairs)
    if isinstance(pattern, ast.AST):
        return type(pattern) is type(node) and all(
            _fits(value, getattr(node, name), bindings)
            for name, value in ast.iter_fields(pattern)
            if name != "ctx"
        )
    return pattern == node
