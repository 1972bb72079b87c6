import math

import reaper_python as reaper


def _tracks(project):
    found = [reaper.RPR_GetTrack(project, at) for at in range(reaper.RPR_CountTracks(project))]
    return [(reaper.RPR_GetTrackName(track, "", 512)[2], track) for track in found]


def _find(project, name, *likely):
    """The named track or, with no name, the first whose name has one of the likely words."""
    tracks = _tracks(project)
    found = (
        [track for own, track in tracks if own == name]
        if name
        else [track for word in likely for own, track in tracks if word in own.lower()]
    )
    if not found:
        raise ValueError(
            f"There is no track {name or likely[0]!r}. It has: {', '.join(own for own, _ in tracks) or 'none'}."
        )
    return found[0]


def _new_track(project, name, decibels=0):
    reaper.RPR_InsertTrackAtIndex(at := reaper.RPR_CountTracks(project), True)
    track = reaper.RPR_GetTrack(project, at)
    reaper.RPR_GetSetMediaTrackInfo_String(track, "P_NAME", name, True)
    reaper.RPR_SetMediaTrackInfo_Value(track, "D_VOL", 10 ** (decibels / 20))
    return track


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


def _send(source, destination, **values):
    send = reaper.RPR_CreateTrackSend(source, destination)
    for key, value in {"I_MIDIFLAGS": 31, **values}.items():
        reaper.RPR_SetTrackSendInfo_Value(source, 0, send, key, value)


def apply(
    project: object,
    *,
    target: str = "",
    size: float = 0.8,
    send_db: float = -8.0,
    low_cut: float = 250.0,
) -> None:
    """Adds one shared, filtered reverb, and sends every track to it but the kick and the bass."""
    sources = (
        [(target, _find(project, target))]
        if target
        else [
            pair
            for pair in _tracks(project)
            if not any(word in pair[0].lower() for word in ("kick", "bass", "reverb"))
        ]
    )
    if not sources:
        raise ValueError("There is no track to send to a reverb.")
    bus = _new_track(project, "Reverb")
    _band_pass(bus, low_cut, 7000)
    _effect(bus, "ReaVerbate", {0: 1, 1: 0, 2: size, 3: 0.45, 5: 0.05})
    for name, track in sources:
        _send(track, bus, D_VOL=10 ** (send_db / 20) / (1 + ("drum" in name.lower())))
