"""`stillroom doctor`."""

from .common import JsonOption, WikiOption, print_json, say_rows


def command(wiki: WikiOption = None, as_json: JsonOption = False) -> int:
    """Say what is missing on this machine, and how to get it."""
    from ...wiki.store import Wiki
    from ..health import check_up

    checks = check_up(Wiki(wiki))
    if as_json:
        print_json({"checks": [check.model_dump() for check in checks]})
    else:
        say_rows([("ok" if c.ok else "MISSING", c.name, f"{c.detail} {c.remedy}") for c in checks])
    return int(not all(check.ok for check in checks))
