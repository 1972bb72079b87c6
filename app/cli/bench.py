"""`stillroom bench`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...runtime.files import user_path
from .common import (
    ExecutorOption,
    JobsOption,
    JsonOption,
    LiveOption,
    NoSandbox,
    NoStarter,
    WikiOption,
    print_json,
    progress_bar,
    say,
    say_rows,
)

if TYPE_CHECKING:
    from ...judges.records import Records


def command(
    experiment: Annotated[
        Path | None,
        typer.Argument(help="A TOML file, or the folder of an experiment to go on with."),
    ] = None,
    domains: Annotated[
        list[str] | None, typer.Option("--domain", "-d", help="In place of the file's.")
    ] = None,
    preset: Annotated[
        str | None, typer.Option(help="skills, or one of the paper's, such as paper-main.")
    ] = None,
    model: Annotated[str | None, typer.Option(help="The agent's model.")] = None,
    judge: Annotated[
        str | None, typer.Option(help="The judge's model. By default, the agent's.")
    ] = None,
    briefs: Annotated[int | None, typer.Option(min=1, help="How many for each domain.")] = None,
    out: Annotated[Path | None, typer.Option(help="The experiment's folder.")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only estimate calls and tokens.")
    ] = False,
    report_only: Annotated[
        bool, typer.Option("--report-only", help="Aggregate a folder again, and run nothing.")
    ] = False,
    packets: Annotated[
        Path | None, typer.Option(help="Write blinded packets of a folder's work here.")
    ] = None,
    answers: Annotated[
        Path | None, typer.Option(help="Read a filled scores.csv or votes.csv into a folder.")
    ] = None,
    judged_by: Annotated[str | None, typer.Option(help="Who gave the answers.")] = None,
    jobs: JobsOption = None,
    executor: ExecutorOption = "local",
    no_sandbox: NoSandbox = False,
    live: LiveOption = False,
    no_starter: NoStarter = False,
    wiki: WikiOption = None,
    as_json: JsonOption = False,
) -> int:
    """Measure what skills add: run an experiment, judge it, and write a report."""
    from ...judges.design import read_design
    from ...judges.experiment import default_folder, estimate, start
    from ...judges.packets import export_packets, read_answers
    from ...judges.records import Records
    from ...runtime.errors import UsageError
    from ...runtime.settings import load_settings
    from ...wiki.store import Wiki

    only_reads = bool(report_only or packets or answers)
    if bool(answers) != bool(judged_by):
        raise UsageError("--answers and --judged-by go together.")
    if experiment and experiment.is_dir():
        if domains or preset or model or briefs or out or dry_run:
            raise UsageError("An experiment's folder fixes its design. Only --judge can change.")
        records = Records(experiment.resolve())
        if judge:
            records = start(
                records.design.model_copy(update={"judge": judge}), records.folder, Wiki(wiki)
            )
    elif only_reads:
        raise UsageError("Name the experiment's folder.")
    else:
        given = {"domains": domains, "model": model, "judge": judge, "briefs": briefs}
        design = read_design(experiment, preset, given, load_settings().model)
        if dry_run:
            costs = estimate(design, Wiki(wiki))
            print_json(costs) if as_json else say_rows(
                [(key.replace("_", " "), str(value)) for key, value in costs.items()]
            )
            return 0
        records = start(
            design,
            user_path(out).resolve() if out else default_folder(design, Wiki(wiki)),
            Wiki(wiki),
        )
    if packets:
        say(f"Wrote {export_packets(records, packets)} packets.", error=True)
    if answers and judged_by:
        say(f"Read {read_answers(records, answers, judged_by)} answers.", error=True)
    return finish(
        records, None if only_reads else executor, jobs, sandbox=not no_sandbox, as_json=as_json
    )


def finish(
    records: "Records", executor: str | None, jobs: int | None, *, sandbox: bool, as_json: bool
) -> int:
    """Do what is left, unless there is no executor, and report. Returns the exit status."""
    from ...judges.experiment import Experiment
    from ...judges.report import write_report

    experiment = Experiment(records)
    if executor:
        with progress_bar("Working") as progress:
            experiment.carry_out(executor, jobs, sandbox=sandbox, progress=progress)
    results: dict[str, Any] = write_report(records) | {"problems": experiment.problems}
    if as_json:
        print_json(results)
        return int(bool(experiment.problems))
    for row in (one for one in results["scores"] if one["score"] is not None):
        gain = row["against_baseline"]
        say(
            f"{row['score']:5.1f}  {row['domain']}, {row['condition']}"
            + (f" ({gain['difference']:+.1f})" if gain else "")
            + f", by {row['judge']}"
        )
    if not results["scores"]:
        say("No model is named, so the report has renders and findings, and no scores.")
    for problem in experiment.problems:
        say(problem, error=True)
    say(f"Report: {results['report']}")
    return int(bool(experiment.problems))
