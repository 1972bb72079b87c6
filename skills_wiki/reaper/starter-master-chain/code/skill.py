import math

import reaper_python as reaper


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


def _length(project):
    return reaper.RPR_TimeMap2_timeToQN(project, reaper.RPR_GetProjectLength(project))


def apply(
    project: object, *, drive_db: float = 5.0, ceiling_db: float = -1.0, glue: float = 2.0
) -> None:
    """Puts a rumble filter, a gentle compressor and a limiter on the master, for a loud mix that does not clip."""
    if not _length(project):
        raise ValueError("The project has no music to master.")
    master = reaper.RPR_GetMasterTrack(project)
    _band_pass(master, 25, 19000)
    _effect(master, "ReaComp", {0: 0.2, 1: (glue - 1) / 99, 2: 0.06, 3: 0.03})
    _effect(master, "ReaLimit", {0: (60 - drive_db + ceiling_db) / 72, 1: 1 + ceiling_db / 24})
