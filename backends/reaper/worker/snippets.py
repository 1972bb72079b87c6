"""Functions that are copied into the skills that need them. Times are in quarter notes."""

from typing import Any

import reaper_python as reaper


def _new_track(project: Any, name: str, **values: float) -> Any:
    at = reaper.RPR_CountTracks(project)
    reaper.RPR_InsertTrackAtIndex(at, True)
    track = reaper.RPR_GetTrack(project, at)
    reaper.RPR_GetSetMediaTrackInfo_String(track, "P_NAME", name, True)
    for key, value in values.items():
        reaper.RPR_SetMediaTrackInfo_Value(track, key, value)
    return track


def _tempo(
    project: Any, tempo: float, own: float, signature: tuple, changes: list, span: tuple
) -> None:
    """A project that has music keeps its tempo, unless another than the piece's own is asked for."""
    if reaper.RPR_CountMediaItems(project):
        if tempo != own:
            reaper.RPR_SetCurrentBPM(project, tempo, False)
        return
    reaper.RPR_SetTempoTimeSigMarker(project, -1, 0, -1, -1, tempo, *signature, False)
    for quarters, bpm in changes:
        seconds = reaper.RPR_TimeMap2_QNToTime(project, span[0] + quarters)
        reaper.RPR_SetTempoTimeSigMarker(
            project, -1, seconds, -1, -1, bpm * tempo / own, 0, 0, False
        )


def _semitones(key: str, own: str) -> int:
    """The shortest way from one key to the other."""
    names: list[Any] = "C C# D D# E F F# G G# A A# B".split()
    return (names.index(key) - names.index(own) + 6) % 12 - 6


def _play(track: Any, part: dict, span: tuple, cycle: float, shift: int) -> None:
    """The part fills the span, and repeats after `cycle`. Drums, on channel 10, are not transposed."""
    start, end = span
    take = reaper.RPR_GetActiveTake(reaper.RPR_CreateNewMIDIItemInProj(track, start, end, True)[0])

    def tick(quarters: float) -> float:
        return reaper.RPR_MIDI_GetPPQPosFromProjQN(take, min(quarters, end))

    while start < end:
        for at, status, first, second in part["controls"]:
            if start + at < end:
                reaper.RPR_MIDI_InsertCC(
                    take, False, False, tick(start + at), status & 240, status & 15, first, second
                )
        for at, length, channel, pitch, velocity in part["notes"]:
            if start + at < end:
                moved = pitch if channel == 9 else min(127, max(0, pitch + shift))
                ends = (tick(start + at), tick(start + at + length))
                reaper.RPR_MIDI_InsertNote(
                    take, False, False, *ends, channel, moved, velocity, True
                )
        start += cycle
    reaper.RPR_MIDI_Sort(take)


def _effect(track: Any, name: str, values: dict, bands: list | tuple = ()) -> int:
    at = reaper.RPR_TrackFX_AddByName(track, name, False, -1)
    for band, (kind, enabled) in enumerate(bands):
        reaper.RPR_TrackFX_SetNamedConfigParm(track, at, f"BANDTYPE{band}", str(kind))
        reaper.RPR_TrackFX_SetNamedConfigParm(track, at, f"BANDENABLED{band}", str(enabled))
    for parameter, value in values.items():
        reaper.RPR_TrackFX_SetParam(track, at, parameter, value)
    return at


def _send(source: Any, destination: Any, **values: float) -> None:
    at = reaper.RPR_CreateTrackSend(source, destination)
    for key, value in values.items():
        reaper.RPR_SetTrackSendInfo_Value(source, 0, at, key, value)


def _track_envelope(track: Any, name: str) -> Any:
    """`Volume` or `Pan`. REAPER makes one only when it is shown."""
    if reaper.RPR_GetTrackEnvelopeByName(track, name).endswith("0x0000000000000000"):
        reaper.RPR_SetOnlyTrackSelected(track)
        reaper.RPR_Main_OnCommand({"Volume": 40406, "Pan": 40407}[name], 0)
    return reaper.RPR_GetTrackEnvelopeByName(track, name)


def _points(project: Any, envelope: Any, start: float, points: list) -> None:
    mode = reaper.RPR_GetEnvelopeScalingMode(envelope)
    for at, value, shape in points:
        seconds = reaper.RPR_TimeMap2_QNToTime(project, start + at)
        reaper.RPR_InsertEnvelopePoint(
            envelope, seconds, reaper.RPR_ScaleToEnvelopeMode(mode, value), shape, 0, False, True
        )
    reaper.RPR_Envelope_SortPoints(envelope)
