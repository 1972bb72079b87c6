"""Take out what ties a script to a shell: its guard, its arguments and the files that it writes."""

import ast
import re
import textwrap

from ....backends.pysource.scopes import Scopes
from ....backends.pysource.script import Edit, Script, called, last_line

_CHORE = re.compile(
    r"sys\.path\.(append|insert|extend)|os\.(chdir|mkdir|makedirs)|.*\.mkdir|logging\.basicConfig"
    r"|.*\.write_(text|bytes)|shutil\.copy\w*"
)
_EXIT = re.compile(r"(sys\.)?(exit|quit)")


def is_main_guard(node: ast.stmt) -> bool:
    test = ast.unparse(node.test) if isinstance(node, ast.If) else ""
    return test in ("__name__ == '__main__'", "'__main__' == __name__")


def strip(script: Script) -> None:
    open_guard(script)
    if _inline_argparse(script) | _no_arguments(script):
        script.note("Replaced its command-line arguments with their defaults.")
    chores = [node for node in script.nodes(ast.Expr) if _CHORE.fullmatch(called(node))]
    if script.remove([*chores, *filter(_only_writes, script.nodes(ast.With))]):
        script.note("Took out the making of folders and files.")
    last = script.tree.body[-1:]
    for node in last:
        if (
            isinstance(node, ast.Expr)
            and isinstance(node.value, ast.Call)
            and _EXIT.fullmatch(called(node))
        ):
            inner = [argument for argument in node.value.args if isinstance(argument, ast.Call)]
            script.replace([(node, script.source(inner[0]) if inner else "pass")])


def open_guard(script: Script) -> None:
    while guard := next(filter(is_main_guard, script.tree.body), None):
        assert isinstance(guard, ast.If)
        first, strings = guard.body[0], script.string_lines()
        if first.lineno == guard.lineno:
            body = "\n".join(map(script.source, guard.body))
        else:
            margin = script.margin(first)
            numbers = range(guard.lineno + 1, last_line(guard.body[-1]) + 1)
            lines = [(n in strings, script.line(n)) for n in numbers]
            body = "\n".join(line if kept else line.removeprefix(margin) for kept, line in lines)
        script.replace([(script.lines_span(guard.lineno, last_line(guard)), body + "\n")])


def _inline_argparse(script: Script) -> bool:
    """`args.size` becomes a variable `size` that holds the option's default."""
    options = [call for call in script.nodes(ast.Call) if called(call).endswith(".add_argument")]
    defaults = dict(_option(script, call) for call in options if call.args)
    parses = [c for c in script.nodes(ast.Call) if re.search(r"\.parse_(known_)?args$", called(c))]
    if not parses:
        return False
    scopes = Scopes(script)
    holders = {"args", "opts", "options", "arguments"}
    holders |= {
        n.id
        for call in parses
        for n in ast.walk(script.statement(call))
        if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
    }
    variables = {name: f"{name}_option" if name in scopes.names() else name for name in defaults}
    edits: list[Edit] = [
        (node, variables[node.attr])
        for node in script.nodes(ast.Attribute)
        if node.attr in defaults and ast.unparse(node.value) in holders
    ]
    for call in parses:
        edits.append((call, "(None, [])" if "known" in called(call) else "None"))
    makers = [
        c
        for c in script.nodes(ast.Call)
        if re.search(r"ArgumentParser$|\.add_\w*group$", called(c))
    ]
    edits += script.removals(map(script.statement, [*options, *makers]))
    script.replace(edits)
    settings = "".join(f"{variables[name]} = {value}\n" for name, value in defaults.items())
    mentioned = set(re.findall(r"\w+", " ".join(defaults.values())))
    needed = [
        node
        for node in script.tree.body
        if isinstance(node, ast.Import | ast.ImportFrom)
        or (isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) in mentioned)
    ]
    line = last_line(needed[-1]) if needed else 0
    start, _ = script.lines_span(line + 1, line)
    script.replace([((start, start), f"\n{settings}")])
    return True


def _option(script: Script, call: ast.Call) -> tuple[str, str]:
    keywords = {keyword.arg: script.source(keyword.value) for keyword in call.keywords}
    flags = [script.source(argument).strip("\"'") for argument in call.args]
    name = keywords.get("dest", max(flags, key=len)).strip("\"'-").replace("-", "_")
    switch = {"store_true": "False", "store_false": "True"}.get(
        keywords.get("action", "").strip("\"'")
    )
    default, kind = textwrap.dedent(keywords.get("default", switch or "None")), keywords.get("type")
    # argparse passes a default that is a string through `type`.
    return name, f"{kind}({default})" if kind in ("int", "float") and default[
        0
    ] in "\"'" else default


def _no_arguments(script: Script) -> bool:
    """The script sees the command line of a run with no arguments."""
    uses = [node for node in script.nodes(ast.Attribute) if ast.unparse(node) == "sys.argv"]
    unguarded = ".index(" in script.text and not re.search(r"""["']--["'] (not )?in""", script.text)
    line = '["skill", "--"]' if unguarded else '["skill"]'
    return script.replace((node, line) for node in uses if isinstance(node.ctx, ast.Load))


def _only_writes(node: ast.With) -> bool:
    opened = ast.unparse(node.items[0].context_expr)
    writing = re.search(r"open\(.*'[wax][bt+]*'", opened)
    calls = [
        called(part) for line in node.body for part in ast.walk(line) if isinstance(part, ast.Call)
    ]
    return bool(writing) and all(
        re.search(r"write|dump|print|str|format|join|len", c) for c in calls
    )
