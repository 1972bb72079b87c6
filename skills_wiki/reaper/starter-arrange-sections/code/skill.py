import reaper_python as reaper


def _tracks(project):
    found = [reaper.RPR_GetTrack(project, at) for at in range(reaper.RPR_CountTracks(project))]
    return [(reaper.RPR_GetTrackName(track, "", 512)[2], track) for track in found]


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


def apply(
    project: object,
    *,
    sections: list[tuple[str, int, list[str]]] = [
        ["Intro", 1, ["chords"]],
        ["Verse", 1, ["chords", "drums", "kick"]],
        ["Chorus", 2, []],
    ],
) -> None:
    """Turns loops that play throughout into a piece, by bringing tracks in and out, and marks each section."""
    tracks = [
        (name.lower(), track)
        for name, track in _tracks(project)
        if reaper.RPR_CountTrackMediaItems(track)
    ]
    if not (sections and tracks):
        raise ValueError("It needs sections, and tracks with music on them.")
    points, start = (
        {
            track: []
            for _, track in tracks
            if reaper.RPR_GetTrackEnvelopeByName(track, "Volume").endswith("0x0000000000000000")
        },
        0,
    )
    for title, bars, words in sections:
        reaper.RPR_AddProjectMarker(
            project, False, reaper.RPR_TimeMap2_QNToTime(project, start), 0, title, -1
        )
        for name, track in (pair for pair in tracks if pair[1] in points):
            level = float(not words or any(word.lower() in name for word in words))
            points[track] += [(start, level), (start + 4 * bars - 0.06, level)]
        start += 4 * bars
    for track, own in points.items():
        if not all(level for _, level in own):
            _draw(project, _volume(track), own)
