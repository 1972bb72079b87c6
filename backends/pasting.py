"""A skill as a script to paste into its application."""

from ..runtime.errors import NotApplicableError
from ..runtime.files import path_text
from ..wiki.contract import creates_file, parameter_schema
from ..wiki.skill import CODE, Skill
from .registry import load_backend


def pasteable(skill: Skill) -> str:
    """A skill's code, and the call that applies it to what is open in the application."""
    if CODE not in skill.code:
        raise NotApplicableError(f"{skill.meta.skill_id} is a reference, with no code.")
    domain = load_backend(skill.meta.domain).domain
    schemas = parameter_schema(skill.code[CODE])["properties"]
    paths = [
        f", {name}=Path({path_text(skill.path / 'code' / schema['default'])!r})"
        for name, schema in schemas.items()
        if schema.get("format") == "path"
    ]
    given, code = "".join(paths), skill.text(CODE).rstrip()
    if creates_file(code):
        calls = [f'create(Path("result{domain.saves[0]}"){given})']
    elif domain.save_document:
        calls = [
            f"document = {domain.open_document}",
            f"apply(document{given})",
            domain.save_document,
        ]
    else:
        calls = [f"apply({domain.open_document}{given})"]
    imports = [
        f"import {domain.packages[0]}",
        *["from pathlib import Path"] * ("Path(" in "".join(calls)),
    ]
    return "\n".join(
        [code, "", "", *(line for line in imports if line not in code.split("\n")), *calls]
    )
