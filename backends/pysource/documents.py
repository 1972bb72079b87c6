"""Make a script that has a file of its own work on the document, or the path, that it is given."""

import ast
import re

from ..domain import Domain, Scripts
from .scopes import Scopes, unused_name
from .script import Edit, Script, called


def calls_matching(script: Script, pattern: str) -> list[ast.Call]:
    """The pattern is matched with the start of a call's text."""
    return [call for call in script.nodes(ast.Call) if re.match(pattern, ast.unparse(call))]


def use_document(script: Script, rules: Scripts, wanted: str) -> str:
    """Put a name in place of the documents that it makes or opens, and return that name."""
    _drop(script, calls_matching(script, rules.saves), "Took out the saving of its file.")
    scopes, own = Scopes(script), calls_matching(script, f"(?:{rules.new})|(?:{rules.opens})")
    lines = [script.statement(call) for call in own]
    namesakes = [
        n for n in lines if n in script.tree.body and ast.unparse(n).startswith(f"{wanted} = ")
    ]
    is_free = len(namesakes) == len(own) == 1 or wanted not in scopes.names() - scopes.undefined()
    name = wanted if is_free else unused_name("document", scopes.names())
    gone = script.removals(namesakes) if name == wanted else []
    if script.replace([*gone, *((call, name) for call in own if not gone)]):
        script.note("Made it work on the open document.")
    return name


def use_path(script: Script, rules: Scripts) -> str:
    """Put a name in place of the files that it writes, and return that name."""
    name = unused_name("path", Scopes(script).names())
    writers = [c for c in calls_matching(script, f"(?:{rules.saves})|(?:{rules.whole})") if c.args]
    written = {ast.unparse(call.args[0]) for call in writers}
    readers = [
        c
        for c in calls_matching(script, rules.opens)
        if c.args and ast.unparse(c.args[0]) in written
    ]
    if script.replace((call.args[0], f"str({name})") for call in (*writers, *readers)):
        script.note("Made it write to the path that it is given.")
    return name


def separate_results(script: Script, rules: Scripts) -> dict[str, str]:
    """A script whose calls each make a file, as one script for each call, by the function's name."""
    scopes = Scopes(script)
    makers = set(calls_matching(script, f"(?:{rules.new})|(?:{rules.whole})"))
    runs = [
        node
        for node in script.tree.body
        if isinstance(node, ast.Expr) and makers.intersection(scopes.reached(node))
    ]
    results: dict[str, str] = {}
    for run in runs if len(runs) > 1 else ():
        if called(run) not in results:
            one = Script(script.text)
            others = [
                at for at, node in enumerate(script.tree.body) if node in runs and node is not run
            ]
            one.remove(one.tree.body[at] for at in others)
            results[called(run)] = one.text
    return results


def _drop(script: Script, calls: list[ast.Call], note: str) -> None:
    alone = [script.statement(call) for call in calls if isinstance(script.parent(call), ast.Expr)]
    edits: list[Edit] = script.removals(alone)
    if script.replace(edits):
        script.note(note)


def use_argument(script: Script, entry: str, domain: Domain) -> None:
    """A function that is handed the document in place of its output file works on that document."""
    function = next(node for node in script.nodes(ast.FunctionDef) if node.name == entry)
    given = [
        a.arg
        for a in function.args.args
        if domain.foreign_arguments.get(a.arg) == domain.document_name
    ]
    if not (given and domain.scripts):
        return
    folders = calls_matching(script, r"os\.makedirs|.*\.mkdir\(")
    _drop(
        script,
        [*calls_matching(script, domain.scripts.saves), *folders],
        "Took out the saving of its file.",
    )
    if script.replace((call, given[0]) for call in calls_matching(script, domain.scripts.new)):
        script.note("Made it work on the open document.")
