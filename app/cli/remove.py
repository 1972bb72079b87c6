"""`stillroom remove`."""

from typing import Annotated

import typer

from .common import JsonOption, WikiOption, print_json, say


def command(
    skill_id: Annotated[str, typer.Argument(help="An id from `stillroom list --all`.")],
    wiki: WikiOption = None,
    as_json: JsonOption = False,
) -> None:
    """Delete a skill. Distilling its source again does not bring it back."""
    from ...wiki.store import Wiki

    Wiki(wiki).remove(skill_id)
    if as_json:
        print_json({"removed": skill_id})
    else:
        say(f"Removed {skill_id}.")
