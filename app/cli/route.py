"""`stillroom route`."""

from typing import Annotated

import typer

from .common import (
    DomainFilter,
    JsonOption,
    ModelOption,
    NoStarter,
    WikiOption,
    check_domain,
    print_json,
    say,
)


def command(
    brief: Annotated[str, typer.Argument(help="The task.")],
    domain: DomainFilter = None,
    strategy: Annotated[
        str | None,
        typer.Option(
            help="metabrowse (with a model), fusion (without), bm25, embedding, both, random or none."
        ),
    ] = None,
    model: ModelOption = None,
    no_starter: NoStarter = False,
    wiki: WikiOption = None,
    as_json: JsonOption = False,
) -> None:
    """Choose up to five skills for a brief, with reasons."""
    from ...agent.selection import select
    from ...runtime.chat import Chat
    from ...runtime.settings import load_settings
    from ...wiki.search import Filters, Index
    from ...wiki.store import Wiki

    settings, store = load_settings(), Wiki(wiki)
    check_domain(store, domain)
    model = model or settings.model
    strategy = strategy or ("metabrowse" if model else "fusion")
    chat = Chat(model, settings) if model and strategy == "metabrowse" else None
    chosen = select(brief, Index([store]), Filters(domain), strategy, chat)
    if as_json:
        print_json({"skills": chosen.picks, "shortlist": chosen.shortlist, "gaps": chosen.gaps})
        return
    say(
        "\n".join(f"{pick['skill_id']}  {pick['reason']}" for pick in chosen.picks)
        or "No skill fits."
    )
    if chosen.gaps:
        say(f"Not covered: {'; '.join(chosen.gaps)}")
