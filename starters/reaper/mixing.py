"""Work on the tracks that a project has."""

import reaper_python as reaper

from .common import _band_pass, _draw, _effect, _find, _length, _new_track, _send, _tracks, _volume


def side_chain_duck(
    project: object,
    *,
    target: str = "",
    threshold_db: float = -30.0,
    ratio: float = 6.0,
    release_ms: float = 130.0,
) -> None:
    """Side chain: ducks a track each time the kick hits, with ReaComp.

    Category: mix/balance
    Tags: side chain, ducking, pumping, compressor, kick and bass
    Use: Use it on the bass to clear room for the kick, or on a pad to make it pump.
    How: The track gets four channels, and the kick is sent to the third and fourth, where only the compressor's detector listens. The release decides
        how the sound swells back, and should end before the next kick.
    Pitfalls: It needs a track with Kick or Drum in its name. A send to channels 1 and 2 doubles the kick and ducks nothing.
    target: The track to duck. Empty means the bass.
    threshold_db: Lower ducks deeper.
    ratio: To one.
    release_ms: About a quarter of a beat.
    """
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


def reverb_bus(
    project: object,
    *,
    target: str = "",
    size: float = 0.8,
    send_db: float = -8.0,
    low_cut: float = 250.0,
) -> None:
    """Reverb bus: adds one shared, filtered reverb, and sends every track to it but the kick and the bass.

    Category: effect-chain/space
    Tags: reverb, send, bus, space, ambience, depth
    Use: Use it once the parts are there, to put them in one room.
    How: The reverb is fully wet on a track of its own, so one fader sets the room. A high pass before it keeps the low end clear, and a short
        pre-delay keeps attacks in front. Drums are sent at half the level.
    Pitfalls: Tracks that are added later are not sent. If you notice the reverb in the full mix, it is about 3 dB too loud.
    target: One track to send. Empty means all that suit.
    size: From 0 to 1.
    send_db: Each send's level.
    low_cut: In hertz.
    """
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


def arrange_sections(
    project: object,
    *,
    sections: list[tuple[str, int, list[str]]] = [
        ["Intro", 1, ["chords"]],
        ["Verse", 1, ["chords", "drums", "kick"]],
        ["Chorus", 2, []],
    ],
) -> None:
    """Arrange sections: turns loops that play throughout into a piece, by bringing tracks in and out, and marks each section.

    Category: arrangement/sections
    Tags: arrangement, song structure, intro, drop, breakdown, markers, mute automation
    Use: Use it after all parts are written at the piece's full length.
    How: It arranges by subtraction. Each track that is named in some section, or left out of one, gets a volume envelope with quick ramps at the bar
        lines. The notes stay, so the form can be changed later.
    Pitfalls: Change something every four or eight bars, and save the full set for the peak. Buses, and tracks with a volume envelope of their own, are left alone.
    sections: Rows of a name, a length in bars, and words from the names of the tracks that play. No words means all.
    """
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


def fade_ends(project: object, *, fade_in_beats: float = 2.0, fade_out_beats: float = 8.0) -> None:
    """Fade in and out: fades the whole piece at both ends, along a curve that sounds even.

    Category: automation/levels
    Tags: fade out, fade in, ending, volume automation, envelope
    Use: Use it last, on a piece that has no written ending.
    How: Loudness is heard on a logarithmic scale, so a straight fade seems to hang and then drop. This one follows a square law, on the master's volume envelope.
    Pitfalls: It is placed at the project's present end, and cuts off a reverb's tail.
    fade_in_beats: 0 for none.
    fade_out_beats: Two to four bars is usual.
    """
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


def master_chain(
    project: object, *, drive_db: float = 5.0, ceiling_db: float = -1.0, glue: float = 2.0
) -> None:
    """Master chain: puts a rumble filter, a gentle compressor and a limiter on the master, for a loud mix that does not clip.

    Category: mix/mastering
    Tags: mastering, limiter, loudness, LUFS, glue compression, clipping
    Use: Use it last. Then read the render's loudness, and set `drive_db` to reach about -14 LUFS.
    How: The filter removes what only eats headroom. A slow attack lets drums through while the compressor evens the rest. Lowering ReaLimit's threshold raises
        the level by as much, up to the ceiling.
    Pitfalls: Past about 8 dB of drive, drums flatten. A ceiling of -1 dB leaves room for MP3's overshoot. It cannot mend a bad balance.
    drive_db: How much louder.
    ceiling_db: The highest peak.
    glue: The compressor's ratio.
    """
    if not _length(project):
        raise ValueError("The project has no music to master.")
    master = reaper.RPR_GetMasterTrack(project)
    _band_pass(master, 25, 19000)
    _effect(master, "ReaComp", {0: 0.2, 1: (glue - 1) / 99, 2: 0.06, 3: 0.03})
    _effect(master, "ReaLimit", {0: (60 - drive_db + ceiling_db) / 72, 1: 1 + ceiling_db / 24})
