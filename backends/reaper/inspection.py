"""Faults that can be measured in a project's sound."""

from collections.abc import Iterator

from ...render.sound import Measures
from ..base import Finding

_LOUDNESS = (-26, -7)  # LUFS
_LOW_END = (0.03, 0.9)  # share of the energy
_GAP = 4  # seconds of silence
_ARRANGED_FROM = 24  # seconds
_VARIED = 2.0  # decibels


def findings(measured: Measures) -> Iterator[Finding]:
    for kind, where, message in _faults(measured):
        yield Finding(kind=kind, where=where, message=message)


def _faults(measured: Measures) -> Iterator[tuple[str, str, str]]:
    if measured.loudness is None:
        yield "silence", "master", "There is nothing to hear."
        return
    start, length = measured.longest_silence
    if length >= _GAP:
        yield "silence", f"{start:.1f} s", f"There is nothing to hear for {length:.0f} s."
    if measured.first_clip is not None:
        message = f"The peak is {measured.peak:+.1f} dB. Lower the tracks, or add a limiter."
        yield "clipping", f"{measured.first_clip:.1f} s", message
    if not _LOUDNESS[0] <= measured.loudness <= _LOUDNESS[1]:
        yield "loudness", "master", f"It measures {measured.loudness:.0f} LUFS. Aim for about -14."
    if not _LOW_END[0] <= measured.low_end <= _LOW_END[1]:
        verdict = "thin" if measured.low_end < _LOW_END[0] else "boomy"
        yield (
            "low_end",
            "master",
            f"It is {verdict}: {measured.low_end:.0%} of its energy is below 150 Hz.",
        )
    if measured.seconds >= _ARRANGED_FROM and measured.variation < _VARIED:
        yield (
            "static_arrangement",
            "master",
            "It sounds the same throughout. Bring parts in and out.",
        )
