"""`stillroom ui`."""

import socket
import sys
from typing import Annotated

import typer

from .common import JsonOption, NoStarter, WikiOption, print_json, say


def command(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any that is free.")] = 8765,
    no_starter: NoStarter = False,
    wiki: WikiOption = None,
    as_json: JsonOption = False,
) -> None:
    """Browse the wiki, its graph and your runs, in a page on this machine."""
    import uvicorn

    from ...wiki.search import search_skills
    from ...wiki.store import Wiki
    from ..ui import application

    listener = socket.create_server(("127.0.0.1", port))
    search_skills("warm", Wiki(wiki))  # so that no page waits for the index
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
    print_json({"url": url}) if as_json else say(f"Open {url}  (Ctrl-C stops it)")
    sys.stdout.flush()
    uvicorn.Server(uvicorn.Config(application(Wiki(wiki)), log_level="warning")).run([listener])
