"""`stillroom remove`."""

from typing import Annotated

import typer

from .common import JsonOption, NoStarter, OnlineOption, WikiOption, open_wiki, print_json, say


def command(
    skill_id: Annotated[str, typer.Argument(help="An id from `stillroom list --all`.")],
    online: OnlineOption = False,
    no_starter: NoStarter = False,
    wiki: WikiOption = None,
    as_json: JsonOption = False,
) -> None:
    """Delete a skill. Distilling its source again does not bring it back."""

    open_wiki(wiki, online=online).remove(skill_id)
    if as_json:
        print_json({"removed": skill_id})
    else:
        say(f"Removed {skill_id}.")
