import reaper_python as reaper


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


def _length(project):
    return reaper.RPR_TimeMap2_timeToQN(project, reaper.RPR_GetProjectLength(project))


def apply(project: object, *, fade_in_beats: float = 2.0, fade_out_beats: float = 8.0) -> None:
    """Fades the whole piece at both ends, along a curve that sounds even."""
    end = _length(project)
    if not 0 < fade_in_beats + fade_out_beats <= end:
        raise ValueError(f"The fades must fit in the project's {end:g} beats.")
    rising = (
        [(fade_in_beats * n / 8, (n / 8) ** 2) for n in range(9)] if fade_in_beats else [(0, 1)]
    )
    falling = (
        [(end - fade_out_beats * n / 8, (n / 8) ** 2) for n in range(8, -1, -1)]
        if fade_out_beats
        else []
    )
    _draw(project, _volume(reaper.RPR_GetMasterTrack(project)), rising + falling)
