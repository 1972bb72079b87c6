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


def _volume(track):
    if reaper.RPR_GetTrackEnvelopeByName(track, "Volume").endswith("0x0000000000000000"):
        reaper.RPR_SetOnlyTrackSelected(track)
        reaper.RPR_Main_OnCommand(40406, 0)  # an envelope exists only once it is shown
    return reaper.RPR_GetTrackEnvelopeByName(track, "Volume")


def _draw(project, envelope, points):
    mode = reaper.RPR_GetEnvelopeScalingMode(envelope)
    times = [reaper.RPR_TimeMap2_QNToTime(project, at) for at, _ in points]
    reaper.RPR_DeleteEnvelopePointRange(envelope, times[0], times[-1])
    for seconds, (_, value) in zip(times, points, strict=True):
        reaper.RPR_InsertEnvelopePoint(
            envelope, seconds, reaper.RPR_ScaleToEnvelopeMode(mode, value), 0, 0, False, True
        )
    reaper.RPR_Envelope_SortPoints(envelope)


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


def apply(project: object, *, start_bar: int = 1, bars: int = 4, peak: float = 9000.0) -> None:
    """Adds a build-up whose pitch, speed, brightness and level all climb, and which stops just before the drop."""
    root, beats, at = 36 + _harmony(project, [])[0][0], min(bars, 512) * 4, 0
    notes = [(0, beats - 0.5, root, 70)]
    while at < beats - 0.5:
        step = 0.5 if at < beats / 2 else 0.25 if at < beats * 0.75 else 0.125
        notes.append((at, step * 0.8, root + 12 + round(24 * at / beats), 100))
        at += step
    _play(track := _new_track(project, "Riser"), start_bar, bars, notes)
    _effect(track, "ReaSynth", {3: 1, 5: 0.2})
    start = (start_bar - 1) * 4
    _draw(
        project,
        reaper.RPR_GetFXEnvelope(track, _band_pass(track, 40, 300), 9, True),
        [(start, _hertz(300)), (start + beats, _hertz(peak))],
    )
    _draw(project, _volume(track), [(start, 0.2), (start + beats, 1)])
