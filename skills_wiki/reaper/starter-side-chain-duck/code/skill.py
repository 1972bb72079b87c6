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


def _effect(track, name, values):
    effect = reaper.RPR_TrackFX_AddByName(track, name, False, -1)
    for parameter, value in values.items():
        reaper.RPR_TrackFX_SetParam(track, effect, parameter, value)
    return effect


def _send(source, destination, **values):
    send = reaper.RPR_CreateTrackSend(source, destination)
    for key, value in {"I_MIDIFLAGS": 31, **values}.items():
        reaper.RPR_SetTrackSendInfo_Value(source, 0, send, key, value)


def apply(
    project: object,
    *,
    target: str = "",
    threshold_db: float = -30.0,
    ratio: float = 6.0,
    release_ms: float = 130.0,
) -> None:
    """Ducks a track each time the kick hits, with ReaComp."""
    ducked, kick = _find(project, target, "bass"), _find(project, "", "kick", "drum")
    reaper.RPR_SetMediaTrackInfo_Value(ducked, "I_NCHAN", 4)
    _send(kick, ducked, I_DSTCHAN=2)
    _effect(
        ducked,
        "ReaComp",
        {
            0: 10 ** (threshold_db / 20),
            1: (ratio - 1) / 99,
            2: 0.002,
            3: release_ms / 5000,
            8: 2 / 1084,
        },
    )
