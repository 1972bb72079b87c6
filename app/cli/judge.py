"""`stillroom judge`."""

from pathlib import Path
from typing import Annotated

import typer

from .bench import finish
from .common import JsonOption, NoSandbox, WikiOption


def command(
    files: Annotated[
        list[Path], typer.Argument(help="Documents, pictures or WAV files, made for one brief.")
    ],
    brief: Annotated[str, typer.Option(help="What they were meant to be.")],
    domain: Annotated[
        str | None, typer.Option("--domain", "-d", help="Whose rubric, if the files do not say.")
    ] = None,
    model: Annotated[str | None, typer.Option(help="The judge's model.")] = None,
    out: Annotated[Path | None, typer.Option(help="A new folder for the report.")] = None,
    no_sandbox: NoSandbox = False,
    wiki: WikiOption = None,
    as_json: JsonOption = False,
) -> int:
    """Score and compare files, blind, and write a report."""
    from ...agent.journal import new_folder
    from ...judges.design import design_for_files
    from ...judges.experiment import start
    from ...runtime.settings import load_settings
    from ...wiki.store import Wiki

    settings = load_settings()
    design = design_for_files(files, brief, domain, model or settings.model)
    records = start(design, new_folder(out, settings.data / "experiments", brief), Wiki(wiki))
    return finish(records, "local", None, sandbox=not no_sandbox, as_json=as_json)
