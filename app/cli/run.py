"""`stillroom run`."""

from pathlib import Path
from typing import Annotated

import typer

from .common import (
    JsonOption,
    LiveOption,
    ModelOption,
    NoSandbox,
    NoStarter,
    SearcherOption,
    WikiOption,
    print_json,
    say,
)
from .renders import say_renders


def command(
    brief: Annotated[str, typer.Argument(help="What to make.")],
    domain: Annotated[str, typer.Option("--domain", "-d", help="The application.")],
    model: ModelOption = None,
    into: Annotated[
        Path | None, typer.Option(help="Start from this file, which is not changed.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="A new folder for the run.")] = None,
    strategy: Annotated[
        str, typer.Option(help="metabrowse, fusion, bm25, embedding, both, random or none.")
    ] = "metabrowse",
    max_steps: Annotated[int, typer.Option(min=1, help="Tool calls.")] = 30,
    max_tokens: Annotated[
        int, typer.Option(min=1, help="No further turn starts past this many.")
    ] = 500_000,
    online: Annotated[
        bool, typer.Option("--online", help="Search for what the wiki lacks.")
    ] = False,
    limit: Annotated[int, typer.Option(min=1, help="Resources that --online may distill.")] = 5,
    searchers: SearcherOption = None,
    distiller: Annotated[
        str, typer.Option(help="What --online distills with: extract or model.")
    ] = "extract",
    no_sandbox: NoSandbox = False,
    live: LiveOption = False,
    no_starter: NoStarter = False,
    wiki: WikiOption = None,
    as_json: JsonOption = False,
) -> int:
    """Have a model carry out a brief, with the wiki's skills."""
    from ...agent.run import Options, Run
    from ...backends.workspace.engines import Engines
    from ...wiki.store import Wiki

    options = Options(
        model, strategy, into, out, max_steps, max_tokens, online, limit, searchers or [], distiller
    )
    with Engines(sandbox=not no_sandbox) as engines:
        trace = Run(brief, domain, Wiki(wiki), engines, options).carry_out(
            lambda line: say(line, error=True)
        )
    if as_json:
        print_json(trace.model_dump())
    else:
        say(f"{trace.exit}: {trace.account}\nSaved {trace.artifact}")
        say_renders(trace.model_dump())
    return int(trace.exit != "finished")
