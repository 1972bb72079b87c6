"""Print docs/commands.md from the program's own help."""

import typer
from stillroom.app.cli import app

OPENING = """# Commands

`python scripts/commands_page.py > docs/commands.md` writes this page.

Every command takes `--wiki` and `--json`. With `--json`, standard output is one JSON object, and an
error is `{"error": {kind, message, remedy}}`. Progress goes to standard error. The exit status is 0 for
success, 1 if any resource or step failed (the rest are still done and kept), and 2 for a wrong call.

A *card* is `{skill_id, skill_name, domain, category_path, status, exec_ok, source, path}`, and `skills` is
a list of cards.

| Command | JSON keys |
|---|---|
| `distill`, `import` | `skills`, `resources: [{source, status, reason, skills}]`, `contact_sheet`, `tokens` |
| `evidence` | See [Video](video.md#evidencejson) |
| `list`, `search`, `verify`, `promote` | `skills` |
| `route` | `skills`, `shortlist`, `relations`, `gaps`, `prompt` |
| `evaluate` | `skills`, each with `grades` |
| `analyze` | `relations: [{type, from, to, evidence, confirmed}]`, `contracts`, `variants`, `branches` |
| `tasks` | `tasks`, `retrieval`, `orchestration` |
| `judge`, `bench` | `report`, `scores` |
| `submit` | `skills`, and `reports: [{skill_id, status, reason, gates, render}]` |
| `apply` | `artifact`, `script`, `credits`, `renders`, `findings`, `warnings`, `steps` |
| `inspect` | `renders`, `findings: [{kind, where, message}]`, `warnings` |
| `export` | `folders`, `skills` |
| `run --plan` | `folder`, `nodes: [{id, domain, needs, status, artifact, renders, findings}]` |
| `run` | See [Agents](agents.md#stillroom-run) |"""

print(OPENING)
for name, command in vars(typer.main.get_command(app))["commands"].items():
    print(f"\n## {name}\n\n{command.help}\n")
    for option in command.params:
        if option.name not in ("wiki", "as_json"):
            is_flag = option.opts[0].startswith("-")
            spelt = ", ".join(option.opts) if is_flag else option.name.upper()
            default = f" By default `{option.default}`." if option.default else ""
            print(f"- `{spelt}`: {option.help or ''}{default}")
