import math
import re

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
    chords: list[str] = ["Am7", "Fmaj7", "Cadd9", "G"],
    start_bar: int = 1,
    bars: int = 4,
    brightness: float = 2200.0,
) -> None:
    """Adds a warm, detuned pad that plays a progression with smooth voice leading."""
    if not chords:
        raise ValueError("`chords` is empty.")
    harmony, notes = _harmony(project, chords), []
    for bar in range(min(bars, 512)):
        chord = harmony[bar % len(harmony)]
        notes += [(4 * bar, 3.9, 57 + (one - 57) % 12, 78) for one in chord] + [
            (4 * bar, 3.9, 41 + (chord[0] - 41) % 12, 84)
        ]
    track = _new_track(project, f"Chords: {' '.join(chords)}")
    _play(track, start_bar, bars, notes)
    for detune in (0.496, 0.504):
        _effect(track, "ReaSynth", {0: 0.25, 1: 0.08, 3: 0.8, 5: 0.05, 11: detune})
    _band_pass(track, 70, brightness)
