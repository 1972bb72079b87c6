"""A side chain compressor ducks a track whenever the drums hit, which makes room for the kick."""

import reaper_python as reaper


def apply(
    project: object, *, target: str = "", threshold: float = 0.02, release: float = 0.12
) -> None:
    """Duck the track `target`, or else the second, under the first."""
    tracks = [reaper.RPR_GetTrack(project, at) for at in range(reaper.RPR_CountTracks(project))]
    names = [reaper.RPR_GetTrackName(track, "", 512)[2] for track in tracks]
    drums, ducked = tracks[0], tracks[names.index(target) if target else 1]
    reaper.RPR_SetMediaTrackInfo_Value(ducked, "I_NCHAN", 4)
    send = reaper.RPR_CreateTrackSend(drums, ducked)
    reaper.RPR_SetTrackSendInfo_Value(drums, 0, send, "I_DSTCHAN", 2)
    reaper.RPR_SetTrackSendInfo_Value(drums, 0, send, "I_MIDIFLAGS", 31)
    compressor = reaper.RPR_TrackFX_AddByName(ducked, "ReaComp", False, -1)
    for parameter, value in {0: threshold, 1: 0.07, 3: release / 5, 8: 2 / 1084}.items():
        reaper.RPR_TrackFX_SetParam(ducked, compressor, parameter, value)
