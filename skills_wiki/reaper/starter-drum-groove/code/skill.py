import random
from typing import Literal

import reaper_python as reaper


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


def apply(
    project: object,
    *,
    style: Literal["house", "boom bap", "rock", "half time"] = "house",
    tempo: float = 122.0,
    start_bar: int = 1,
    bars: int = 4,
    swing: float = 0.12,
    seed: int = 1,
) -> None:
    """Adds a kick track and a drums track, with swing, accents, ghost notes and a fill every eighth bar."""
    patterns = {
        "house": {
            36: "9...9...9...9...",
            39: "....8.......8...",
            46: "..6...6...6...6.",
            42: "43.343.343.343.4",
        },
        "boom bap": {36: "9......6..9..5..", 38: "....9....2..9..2", 42: "6.4.6.436.4.6.4."},
        "rock": {36: "9.....7.9.6.....", 38: "....9.......9..2", 42: "7.5.7.5.7.5.7.5."},
        "half time": {36: "9.....6.......5.", 38: "........9.......", 42: "6.4.6.446.4.6343"},
    }[style]
    if not reaper.RPR_CountMediaItems(project):
        reaper.RPR_SetCurrentBPM(project, tempo, False)
    chance, notes = random.Random(seed), []
    for bar in range(min(bars, 512)):
        fill = (
            {38: "....8.....456789"} if bar % 8 == 7 else {49: "7"} if bar and bar % 8 == 0 else {}
        )
        for drum, steps in (patterns | fill).items():
            hits = [(at, int(mark)) for at, mark in enumerate(steps) if mark != "."]
            notes += [
                (
                    4 * bar + (at + swing * (at % 2)) / 4,
                    0.2,
                    drum,
                    13.5 * mark + chance.uniform(-5, 5),
                )
                for at, mark in hits
            ]
    for name, decibels in (("Kick", 4), ("Drums", 1)):
        _play(
            _new_track(project, name, decibels),
            start_bar,
            bars,
            [note for note in notes if (note[2] == 36) == (name == "Kick")],
            9,
        )
