"""What is in a project: as items with digests, and as an agent needs to know it."""

from typing import Any

from ...worker.application import Items, item
from .api.tracks import VALUES
from .instruments import part_of
from .project import Project


def items(project: Project) -> Items:
    for number, track in enumerate((project.master, *project.tracks)):
        key = f"track {number} {track.name}".strip()
        values = [
            track.number(name, place, float(plain.split()[place]))
            for name, place, plain in VALUES.values()
            if name != "SEL"
        ]
        yield (
            key,
            item(
                "master" if track.is_master else "track",
                values,
                content=not track.is_master,
                countable=not track.is_master,
            ),
        )
        if track.items:
            yield (
                f"{key}/notes",
                item("MIDI part", part_of(project, track), len(track.items), content=True),
            )
        for at, effect in enumerate(track.effects):
            state = (effect.values, effect.bands) if effect.name else effect.plugin.children
            yield f"{key}/effect {at}", item(effect.name or effect.title, state, effect.is_on)
            for parameter, envelope in effect.envelopes.items():
                yield (
                    f"{key}/effect {at}/envelope {parameter}",
                    item("parameter envelope", envelope.points),
                )
        for name, envelope in track.envelopes.items():
            yield (
                f"{key}/{name}",
                item("volume envelope" if name == "VOLENV2" else "pan envelope", envelope.points),
            )
    for at, send in enumerate(project.sends):
        yield f"send {at}", item("send", send.source.name, send.destination.name, send.values[:10])
    for marker, *rest in reversed(project.root.lines("MARKER")):
        yield f"marker {marker}", item("marker", rest)
    yield "tempo", item("tempo", project.tempo.at(0), project.tempo.marks[1:], countable=False)


def describe(project: Project) -> dict[str, Any]:
    def brief(track: Any) -> dict[str, Any]:
        notes = part_of(project, track)["notes"]
        about = {
            "name": track.name,
            "volume": round(track.number("VOLPAN", 0, 1), 3),
            "pan": round(track.number("VOLPAN", 1), 3),
            "muted": bool(track.number("MUTESOLO")),
            "notes": len(notes),
            "pitches": notes and [extreme(note[3] for note in notes) for extreme in (min, max)],
            "items": [[round(edge, 3) for edge in one.span] for one in track.items[:20]],
            "effects": [effect.name or effect.title for effect in track.effects],
            "envelopes": list(track.envelopes),
            "sends_to": [send.destination.name for send in project.sends if send.source is track],
        }
        return {key: value for key, value in about.items() if value}

    first = project.tempo.at(0)
    return {
        "tempo": first.bpm,
        "time_signature": [first.beats, first.unit],
        "seconds": round(project.length, 3),
        "tracks": [*map(brief, project.tracks[:80])],
        "master": brief(project.master),
        "markers": [
            [round(float(line[1]), 3), line[2]] for line in project.root.lines("MARKER") if line[2]
        ][:40],
    }
