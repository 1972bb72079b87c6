"""`stillroom list`."""

from typing import Annotated

import typer

from .common import DomainFilter, JsonOption, WikiOption, print_json, say, say_rows


def command(
    domain: DomainFilter = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Failed and edited skills too.")
    ] = False,
    verified: Annotated[
        bool, typer.Option("--verified", help="Only skills that have run.")
    ] = False,
    wiki: WikiOption = None,
    as_json: JsonOption = False,
) -> None:
    """List skills, with their status."""
    from ...runtime.files import path_text
    from ...wiki.store import Wiki

    store = Wiki(wiki)
    if domain and not store.folders(domain):
        from ...backends.registry import load_backend

        load_backend(domain)  # tells a misspelt domain from an empty one
    cards = [skill.card() for skill in store.skills(domain, hidden=everything, verified=verified)]
    if as_json:
        print_json({"skills": cards})
    elif cards:
        say_rows(
            [
                [
                    c["skill_id"],
                    c["status"],
                    "/".join([c["domain"], *c["category_path"]]),
                    c["skill_name"],
                ]
                for c in cards
            ]
        )
    else:
        say(f"There are no such skills in {path_text(store.root)}.")
