"""`stillroom distill`."""

import dataclasses
from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from .common import JobsOption, JsonOption, NoSandbox, WikiOption, print_json, progress_bar, say

if TYPE_CHECKING:
    from ...distill.pipeline import DistillReport


def command(
    sources: Annotated[list[str], typer.Argument(help="Files, folders, git or web addresses.")],
    domain: Annotated[
        str, typer.Option("--domain", "-d", help="The application to make skills for.")
    ],
    distiller: Annotated[
        str | None, typer.Option(help="extract, or model. By default, model if one is named.")
    ] = None,
    model: Annotated[str | None, typer.Option(help="A vision model's name.")] = None,
    jobs: JobsOption = None,
    force: Annotated[bool, typer.Option("--force", help="Do finished sources again.")] = False,
    no_sandbox: NoSandbox = False,
    wiki: WikiOption = None,
    as_json: JsonOption = False,
) -> int:
    """Turn sources into skills, and run each one."""
    from ...distill.pipeline import distill_sources
    from ...runtime.files import path_text
    from ...wiki.store import Wiki

    with progress_bar("Distilling") as progress:
        report = distill_sources(
            sources,
            domain,
            Wiki(wiki),
            distiller=distiller,
            model=model,
            jobs=jobs,
            force=force,
            sandbox=not no_sandbox,
            progress=progress,
        )
    sheet = report.contact_sheet and path_text(report.contact_sheet)
    if as_json:
        print_json(
            {
                "skills": [skill.card() for skill in report.skills],
                "resources": [dataclasses.asdict(resource) for resource in report.resources],
                "contact_sheet": sheet,
                "tokens": report.tokens,
            }
        )
    else:
        _summarise(report, sheet)
    return int(any(resource.status == "failed" for resource in report.resources))


def _summarise(report: "DistillReport", sheet: str | None) -> None:
    statuses = {skill.meta.skill_id: skill.status for skill in report.skills}
    for resource in report.resources:
        say(f"{resource.status:<10} {resource.source}\n{'':<10} {resource.reason}")
        for skill_id in resource.skills:
            say(f"{'':<10} -> {skill_id} ({statuses.get(skill_id, 'removed')})")
    resources = Counter(resource.status for resource in report.resources)
    for label, counts in (("\nResources", resources), ("Skills", Counter(statuses.values()))):
        say(f"{label}: {', '.join(f'{n} {status}' for status, n in counts.items()) or 'none'}")
    if report.tokens:
        say(f"Tokens: {report.tokens['input']} in, {report.tokens['output']} out")
    if sheet:
        say(f"Contact sheet: {sheet}")
