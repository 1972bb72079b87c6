"""Parts that play."""

import random
from typing import Literal

import reaper_python as reaper

from .common import _band_pass, _draw, _effect, _harmony, _hertz, _new_track, _play, _volume


def drum_groove(
    project: object,
    *,
    style: Literal["house", "boom bap", "rock", "half time"] = "house",
    tempo: float = 122.0,
    start_bar: int = 1,
    bars: int = 4,
    swing: float = 0.12,
    seed: int = 1,
) -> None:
    """Drum groove: adds a kick track and a drums track, with swing, accents, ghost notes and a fill every eighth bar.

    Category: instrument/drums
    Tags: drums, beat, groove, house, hip hop, rock, swing, humanise
    Use: Use it first, as it sets the tempo of an empty project.
    How: Patterns are strings of sixteenths whose digits are strengths. Swing delays every second sixteenth, and velocities vary a little. The kick has its
        own track, so that it can drive a side chain.
    Pitfalls: The notes are General MIDI drums: in REAPER, put a drum instrument on both tracks. Boom bap wants about 90 BPM and more swing.
    style: The pattern.
    tempo: Set only if the project has no items yet.
    start_bar: From 1.
    bars: Its length.
    swing: 0 is straight, and 0.33 triplets.
    seed: For the velocities.
    """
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


def chord_pad(
    project: object,
    *,
    chords: list[str] = ["Am7", "Fmaj7", "Cadd9", "G"],
    start_bar: int = 1,
    bars: int = 4,
    brightness: float = 2200.0,
) -> None:
    """Chord pad: adds a warm, detuned pad that plays a progression with smooth voice leading.

    Category: instrument/chords
    Tags: chords, pad, voicing, progression, harmony, voice leading, synth
    Use: Use it before the bass and the arpeggio, which then follow its chords.
    How: Every chord's notes are folded into the same octave around middle C, so voices move by a step or stay, over a quiet root. Two ReaSynths a few
        cents apart beat slowly, and a low pass takes off their buzz. The progression is kept in the track's name.
    Pitfalls: Chords in root position jump about, and thirds below C3 are mud. If you rename the track, other parts no longer follow it.
    chords: One a bar, such as Am7, F#m, Bbmaj7 or Gsus4.
    start_bar: From 1.
    bars: The progression repeats to fill them.
    brightness: The low pass, in hertz.
    """
    if not chords:
        raise ValueError("`chords` is empty.")
    harmony, notes = _harmony(project, chords), []
    for bar in range(min(bars, 512)):
        chord = harmony[bar % len(harmony)]
        notes += [(4 * bar, 3.9, 57 + (one - 57) % 12, 78) for one in chord] + [
            (4 * bar, 3.9, 41 + (chord[0] - 41) % 12, 84)
        ]
    track = _new_track(project, f"Chords: {' '.join(chords)}")
    _play(track, start_bar, bars, notes)
    for detune in (0.496, 0.504):
        _effect(track, "ReaSynth", {0: 0.25, 1: 0.08, 3: 0.8, 5: 0.05, 11: detune})
    _band_pass(track, 70, brightness)


def bass_line(
    project: object,
    *,
    rhythm: Literal["offbeat", "driving", "syncopated", "held"] = "syncopated",
    start_bar: int = 1,
    bars: int = 4,
    brightness: float = 900.0,
) -> None:
    """Bass line: adds a synth bass on the roots of the project's chords, with octave leaps and a fifth.

    Category: instrument/bass
    Tags: bass, sub bass, bass line, groove, low end, synth
    Use: Use it after the chord pad. Without one, it plays in A minor.
    How: Roots are folded between F1 and E2, so the line's weight is even. A filtered saw has the overtones by which small speakers suggest the
        fundamental. Notes end early, as the gaps make the groove.
    Pitfalls: Keep it in the centre and out of the reverb. Where it lands with the kick, add the side chain.
    rhythm: The pattern.
    start_bar: From 1. Chords are counted from the project's first bar.
    bars: Its length.
    brightness: The low pass, in hertz.
    """
    pattern = {
        "offbeat": [(beat + 0.5, 0.4, 0) for beat in range(4)],
        "driving": [(at / 2, 0.4, 12 * (at == 7)) for at in range(8)],
        "syncopated": [
            (0, 0.6, 0),
            (0.75, 0.5, 0),
            (1.5, 0.35, 12),
            (2.5, 0.45, 0),
            (3, 0.2, 12),
            (3.5, 0.4, 7),
        ],
        "held": [(0, 3.8, 0)],
    }[rhythm]
    roots = [29 + (chord[0] - 29) % 12 for chord in _harmony(project, [])]
    notes = [
        (
            4 * bar + at,
            length,
            roots[(start_bar - 1 + bar) % len(roots)] + step,
            88 if step else 104,
        )
        for bar in range(min(bars, 512))
        for at, length, step in pattern
    ]
    _play(track := _new_track(project, "Bass"), start_bar, bars, notes)
    _effect(track, "ReaSynth", {0: 0.008, 1: 0.008, 3: 0.9, 5: 0.17, 6: 0.02, 9: 0.7})
    _band_pass(track, 28, brightness)


def echo_arpeggio(
    project: object,
    *,
    shape: Literal["up", "up and down", "skip"] = "skip",
    start_bar: int = 1,
    bars: int = 4,
    echo: float = 0.35,
) -> None:
    """Echo arpeggio: adds a plucked arpeggio on the project's chords, with a dotted-eighth delay.

    Category: instrument/melody
    Tags: arpeggio, pluck, melody, lead, delay, synthwave, trance
    Use: Use it to add movement above a pad, in the fuller sections.
    How: Eighth notes run through the chord, over a low root on each downbeat, with accents in threes. A delay of three sixteenths lands between them, so a simple line sounds intricate.
    Pitfalls: Long feedback smears one chord into the next.
    shape: The order of its notes.
    start_bar: From 1.
    bars: Its length.
    echo: The delay's level.
    """
    order = {
        "up": (0, 1, 2, 3, 0, 1, 2, 3),
        "up and down": (0, 1, 2, 3, 4, 3, 2, 1),
        "skip": (0, 2, 1, 3, 0, 4, 2, 3),
    }[shape]
    harmony, notes = _harmony(project, []), []
    for bar in range(min(bars, 512)):
        chord = harmony[(start_bar - 1 + bar) % len(harmony)]
        ladder = [pitch for pitch in range(64, 100) if pitch % 12 in chord]
        notes += [
            (4 * bar + at / 2, 0.3, ladder[step], 76 if at % 3 else 104)
            for at, step in enumerate(order)
        ]
        notes.append((4 * bar, 0.9, 38 + (chord[0] - 38) % 12, 92))
    _play(track := _new_track(project, "Arpeggio"), start_bar, bars, notes)
    _effect(track, "ReaSynth", {0: 0.004, 1: 0.03, 2: 0.35, 4: 0.6, 5: 0.3, 6: 0.012, 9: 0.2})
    _band_pass(track, 50, 5000)
    _effect(track, "ReaDelay", {0: echo, 4: 1.5 / 256, 5: 0.35, 6: 0.15})


def tension_riser(
    project: object, *, start_bar: int = 1, bars: int = 4, peak: float = 9000.0
) -> None:
    """Riser: adds a build-up whose pitch, speed, brightness and level all climb, and which stops just before the drop.

    Category: automation/filters
    Tags: riser, build-up, sweep, transition, drop, filter automation, tension
    Use: Use it in the two to eight bars before a chorus or a drop.
    How: Repeated notes climb two octaves and double their rate twice, over a held root, while envelopes open a low pass and raise the volume. The
        last half beat is silent, which makes the downbeat hit harder.
    Pitfalls: `start_bar` plus `bars` must be the drop's bar. One or two to a piece are enough.
    start_bar: From 1.
    bars: Its length.
    peak: Where the filter ends, in hertz.
    """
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
