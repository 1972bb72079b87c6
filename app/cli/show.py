"""`stillroom show`."""

from typing import Annotated

import typer

from .common import JsonOption, WikiOption, print_json, say, say_rows


def command(
    skill_id: Annotated[str, typer.Argument(help="An id from `stillroom list`.")],
    wiki: WikiOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a skill: its overview, its sources and what happened when it ran."""
    from ...runtime.files import path_text
    from ...wiki.skill import CODE, OVERVIEW, PREVIEW
    from ...wiki.store import Wiki

    skill = Wiki(wiki).get(skill_id)
    overview, code = (skill.files.get(n, b"").decode(errors="replace") for n in (OVERVIEW, CODE))
    preview = path_text(skill.path / PREVIEW) if PREVIEW in skill.files else None
    if as_json:
        details = {"overview": overview, "code": code or None, "preview": preview}
        print_json(skill.meta.model_dump(mode="json") | skill.card() | details)
        return
    rows = [("Status", skill.status), ("Folder", path_text(skill.path))]
    rows += [("Preview", preview)] if preview else []
    rows += [("Source", f"{s.uri} ({s.licence or 'licence unknown'})") for s in skill.meta.sources]
    if run := skill.last_run:
        rows.append(("Ran in", f"{run.engine} {run.version}"))
        rows += [("Error", run.error)] if run.error else []
        rows += [("Repair", repair) for repair in run.repairs]
        rows += [("Note", note) for note in run.notes]
    say(overview)
    say_rows(rows)
