"""Edits to a script that has been wrapped in `apply`."""

import ast
import textwrap
from collections.abc import Mapping
from pathlib import Path

from ...wiki.contract import entry_point
from ..worker.snippets import borrow
from .script import Script, first_line, is_docstring, last_line

INDENT = "    "


def parameter_names(script: Script) -> list[str]:
    return [argument.arg for argument in entry_point(script.tree).args.kwonlyargs]


def add_parameters(script: Script, parameters: Mapping[str, tuple[str, str]]) -> None:
    """Add keyword-only parameters, given as `name: (annotation, default)`."""
    function = entry_point(script.tree)
    arguments = function.args
    lines = [
        f"{script.source(argument)} = {script.source(default)}"
        for argument, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
        if default and argument.arg not in parameters
    ]
    added = [f"{name}: {kind} = {default}" for name, (kind, default) in parameters.items()]
    lines = sorted([*lines, *added], key=lambda line: line.startswith("seed:"))
    if lines:
        inner = "".join(f"{INDENT}{x},\n" for x in (script.source(arguments.args[0]), "*", *lines))
        header = script.lines_span(function.lineno, function.body[0].lineno - 1)
        script.replace([(header, f"def {function.name}(\n{inner}) -> None:\n")])


def set_docstring(script: Script, summary: str) -> None:
    text = " ".join(summary.replace("\\", "/").replace('"', "'").split())
    lines = textwrap.wrap(text, 90)
    closing = '\n"""' if len(lines) > 1 else '"""'
    script.replace([(entry_point(script.tree).body[0], '"""' + "\n".join(lines) + closing)])


def add_prologue(script: Script, code: str) -> None:
    """Run `code` before anything else in `apply`."""
    block = textwrap.indent(code.strip("\n"), INDENT) + "\n"
    if block not in script.text:
        _insert(script, last_line(entry_point(script.tree).body[0]) + 1, block)


def add_epilogue(script: Script, code: str) -> None:
    block = "\n" + textwrap.indent(code, INDENT) + "\n"
    _insert(script, last_line(entry_point(script.tree)) + 1, block)


def add_helper(script: Script, source: str) -> None:
    """Define a function above `apply`."""
    if source not in script.text:
        _insert(script, first_line(entry_point(script.tree)), source.strip("\n") + "\n\n\n")


def add_snippets(script: Script, source: Path, *names: str) -> None:
    """Copy functions from a domain's snippets, with what they need."""
    imports, helpers = borrow(names, source)
    for helper in helpers:
        add_helper(script, helper)
    for statement in imports:
        add_import(script, statement)


def document_name(script: Script) -> str:
    return entry_point(script.tree).args.args[0].arg


def add_import(script: Script, statement: str) -> None:
    imports = [node for node in script.tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    if statement not in map(ast.unparse, imports):
        above = imports or list(filter(is_docstring, script.tree.body[:1]))
        _insert(script, last_line(above[-1]) + 1 if above else 1, statement + "\n")


def _insert(script: Script, line: int, text: str) -> None:
    start, _ = script.lines_span(line, line - 1)
    script.replace([((start, start), text)])
