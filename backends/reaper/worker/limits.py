"""What lies outside the portable engine's subset is refused by name, even if the skill catches that."""

from typing import NoReturn

asked: list[str] = []


def lack(what: str) -> NoReturn:
    asked.append(what)
    raise NotImplementedError(f"The portable engine lacks `{what}`.")
