import math
import re
from typing import Literal

import reaper_python as reaper


def _tracks(project):
    found = [reaper.RPR_GetTrack(project, at) for at in range(reaper.RPR_CountTracks(project))]
    return [(reaper.RPR_GetTrackName(track, "", 512)[2], track) for track in found]


def _new_track(project, name, decibels=0):
    reaper.RPR_InsertTrackAtIndex(at := reaper.RPR_CountTracks(project), True)
    track = reaper.RPR_GetTrack(project, at)
    reaper.RPR_GetSetMediaTrackInfo_String(track, "P_NAME", name, True)
    reaper.RPR_SetMediaTrackInfo_Value(track, "D_VOL", 10 ** (decibels / 20))
    return track


def _play(track, start_bar, bars, notes, channel=0):
    """Each note is its start, length, pitch and velocity."""
    if not (start_bar > 0 and 0 < bars <= 512):
        raise ValueError("Bars are counted from 1, and a part has 1 to 512.")
    start = (start_bar - 1) * 4
    take = reaper.RPR_GetActiveTake(
        reaper.RPR_CreateNewMIDIItemInProj(track, start, start + bars * 4, True)[0]
    )
    for at, length, pitch, velocity in notes:
        ticks = [
            reaper.RPR_MIDI_GetPPQPosFromProjQN(take, start + min(one, bars * 4))
            for one in (at, at + length)
        ]
        reaper.RPR_MIDI_InsertNote(
            take, False, False, *ticks, channel, pitch, max(1, min(127, round(velocity))), True
        )
    reaper.RPR_MIDI_Sort(take)


def _effect(track, name, values):
    effect = reaper.RPR_TrackFX_AddByName(track, name, False, -1)
    for parameter, value in values.items():
        reaper.RPR_TrackFX_SetParam(track, effect, parameter, value)
    return effect


def _hertz(value):
    """A frequency as ReaEQ's parameters take it."""
    return math.log(1 + (min(max(value, 20), 24000) - 20) / 59.95, 401)


def _band_pass(track, low, high):
    """A ReaEQ whose parameter 0 is a high pass's frequency, and 9 a low pass's."""
    effect = _effect(track, "ReaEQ", {})
    for band, kind, hertz in ((0, "4", low), (3, "3", high)):
        reaper.RPR_TrackFX_SetNamedConfigParm(track, effect, f"BANDTYPE{band}", kind)
        reaper.RPR_TrackFX_SetParam(track, effect, 3 * band, _hertz(hertz))
        reaper.RPR_TrackFX_SetParam(track, effect, 3 * band + 2, 0.45)
    return effect


def _harmony(project, chords):
    """For each bar, its chord's pitch classes with the root first.

    The chord pad keeps its progression in its track's name, as in "Chords: Am F", for other parts to follow.
    """
    kept = [
        name.partition(":")[2].split() for name, _ in _tracks(project) if name.startswith("Chords:")
    ]
    shapes = {
        "": (0, 4, 7),
        "m": (0, 3, 7),
        "7": (0, 4, 7, 10),
        "m7": (0, 3, 7, 10),
        "maj7": (0, 4, 7, 11),
        "m9": (0, 3, 7, 10, 2),
        "add9": (0, 4, 7, 2),
        "sus2": (0, 2, 7),
        "sus4": (0, 5, 7),
        "dim": (0, 3, 6),
    }
    found = []
    for name in chords or (kept[0] if kept else ["Am7", "Fmaj7", "Cadd9", "G"]):
        parts = re.fullmatch(r"([A-G])([#b]?)(.*)", name)
        if not parts or parts[3] not in shapes:
            raise ValueError(
                f"{name!r} is not a chord. Write a root, and one of: {', '.join(filter(None, shapes))}."
            )
        root = "C D EF G A B".index(parts[1]) + {"#": 1, "b": -1, "": 0}[parts[2]]
        found.append([(root + step) % 12 for step in shapes[parts[3]]])
    return found


def apply(
    project: object,
    *,
    rhythm: Literal["offbeat", "driving", "syncopated", "held"] = "syncopated",
    start_bar: int = 1,
    bars: int = 4,
    brightness: float = 900.0,
) -> None:
    """Adds a synth bass on the roots of the project's chords, with octave leaps and a fifth."""
    pattern = {
        "offbeat": [(beat + 0.5, 0.4, 0) for beat in range(4)],
        "driving": [(at / 2, 0.4, 12 * (at == 7)) for at in range(8)],
        "syncopated": [
            (0, 0.6, 0),
            (0.75, 0.5, 0),
            (1.5, 0.35, 12),
            (2.5, 0.45, 0),
            (3, 0.2, 12),
            (3.5, 0.4, 7),
        ],
        "held": [(0, 3.8, 0)],
    }[rhythm]
    roots = [29 + (chord[0] - 29) % 12 for chord in _harmony(project, [])]
    notes = [
        (
            4 * bar + at,
            length,
            roots[(start_bar - 1 + bar) % len(roots)] + step,
            88 if step else 104,
        )
        for bar in range(min(bars, 512))
        for at, length, step in pattern
    ]
    _play(track := _new_track(project, "Bass"), start_bar, bars, notes)
    _effect(track, "ReaSynth", {0: 0.008, 1: 0.008, 3: 0.9, 5: 0.17, 6: 0.02, 9: 0.7})
    _band_pass(track, 28, brightness)
