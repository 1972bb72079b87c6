"""Sound, which travels as WAV bytes: its measures, its picture and its MP3."""

import functools
import io
import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np

_SILENT = 10 ** (-60 / 20)
_LOW = 150  # hertz
_JUDGED_SECONDS = 120
_SECTION = 4  # seconds
_BANDS = (30, 150, 600, 2500, 16000)


@dataclass(frozen=True)
class Measures:
    seconds: float
    peak: float  # dBFS
    loudness: float | None  # LUFS; None for silence
    first_clip: float | None
    longest_silence: tuple[float, float]  # its start and its length, before the last sound
    low_end: float  # the share of the energy that is below 150 Hz
    variation: float  # decibels by which a band's level differs between sections, at most

    def summary(self) -> str:
        loudness = (
            ""
            if self.loudness is None
            else f", at {self.loudness:.1f} LUFS with a peak of {self.peak:.1f} dB"
        )
        return f"It lasts {self.seconds:.1f} s{loudness}."


def samples(wav: bytes) -> tuple[int, np.ndarray]:
    """The rate, and samples by channels with 1 for full scale."""
    from scipy.io import wavfile

    rate, data = wavfile.read(io.BytesIO(wav))
    scale = 1 if data.dtype.kind == "f" else np.iinfo(data.dtype).max
    return rate, np.nan_to_num(data.astype(np.float32).reshape(len(data), -1) / scale)


def is_silent(wav: bytes) -> bool:
    return float(np.abs(samples(wav)[1]).max(initial=0)) < _SILENT


def differs(first: bytes, second: bytes) -> bool:
    """Whether what sets them apart is within 40 dB of the louder."""
    sounds = [samples(first)[1], samples(second)[1]]
    one, other = (np.pad(s, ((0, max(map(len, sounds)) - len(s)), (0, 0))) for s in sounds)
    return bool(
        np.square(one - other).sum() > 1e-4 * max(np.square(one).sum(), np.square(other).sum())
    )


@functools.lru_cache(1)
def measure(wav: bytes) -> Measures:
    import pyloudnorm
    from scipy import signal

    rate, data = samples(wav)
    level, step = np.abs(data).max(axis=1), rate // 10
    heard = np.flatnonzero(
        np.pad(level, (0, -len(level) % step)).reshape(-1, step).max(axis=1) > _SILENT
    )
    if not len(heard) or len(data) < rate / 2:
        return Measures(len(data) / rate, -np.inf, None, None, (0, len(data) / rate), 0, 0)
    gaps = np.diff(heard, prepend=-1) - 1
    clipped = np.flatnonzero(level > 1)
    body = data[: (heard[-1] + 1) * step].mean(axis=1)
    sections = [
        body[at : at + _SECTION * rate] for at in range(0, len(body) - _SECTION * rate, rate)
    ] or [body]
    hertz, whole = signal.welch(body, rate, nperseg=min(8192, len(body)))
    spectra = np.array(
        [
            signal.welch(one, rate, nperseg=min(8192, len(body)))[1]
            for one in sections[:: 1 + len(sections) // 60]
        ]
    )
    bands = np.array(
        [spectra[:, (hertz >= a) & (hertz < b)].sum(axis=1) for a, b in itertools.pairwise(_BANDS)]
    )
    levels = 10 * np.log10(bands + bands.max() * 1e-4 + 1e-20)
    return Measures(
        seconds=len(data) / rate,
        peak=float(20 * np.log10(level.max())),
        loudness=max(-70.0, float(pyloudnorm.Meter(rate).integrated_loudness(data))),
        first_clip=float(clipped[0] / rate) if len(clipped) else None,
        longest_silence=(float(heard[gaps.argmax()] - gaps.max()) / 10, float(gaps.max()) / 10),
        low_end=float(whole[hertz < _LOW].sum() / max(whole.sum(), 1e-20)),
        variation=float(
            (np.percentile(levels, 95, axis=1) - np.percentile(levels, 5, axis=1)).max()
        ),
    )


def picture(wav: bytes) -> bytes:
    """A PNG of the waveform, with the left channel above the right, over a spectrogram."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from scipy import signal

    rate, data = samples(wav)
    seconds, step = len(data) / rate, max(1, len(data) // 900)
    figure = Figure((10, 5.6), 100, facecolor="white")
    layout = {
        "height_ratios": (1, 2),
        "left": 0.07,
        "right": 0.985,
        "top": 0.975,
        "bottom": 0.09,
        "hspace": 0.06,
    }
    wave, spectrum = figure.subplots(2, sharex=True, gridspec_kw=layout)
    peaks = np.abs(data[: len(data) // step * step]).reshape(-1, step, data.shape[1]).max(axis=1)
    wave.fill_between(
        np.linspace(0, seconds, len(peaks)),
        peaks[:, 0],
        -peaks[:, -1],
        color="#14508c",
        linewidth=0,
    )
    wave.set(ylim=(-1.05, 1.05), xlim=(0, seconds), ylabel="right | left")
    mono = np.pad(data.mean(axis=1), (0, max(0, 4096 - len(data))))
    hertz, _, power = signal.spectrogram(
        mono, rate, "hann", 4096, max(0, 4096 - step), scaling="spectrum"
    )
    rows = np.searchsorted(hertz, np.geomspace(30, 16000, 300))
    shown = 10 * np.log10(power[rows] + 1e-12)
    spectrum.imshow(
        shown,
        "magma",
        aspect="auto",
        origin="lower",
        vmin=-85,
        vmax=-15,
        extent=(0, seconds, np.log10(30), np.log10(16000)),
    )
    spectrum.set_yticks(np.log10([50, 150, 500, 1500, 5000]), ["50", "150", "500", "1.5k", "5k"])
    spectrum.set(xlabel="seconds", ylabel="hertz")
    FigureCanvasAgg(figure).print_png(stream := io.BytesIO())
    return stream.getvalue()


def mp3(wav: bytes, longest: float = _JUDGED_SECONDS) -> bytes:
    """Mono, at 64 kbit/s, from just before the first sound."""
    import av

    rate, data = samples(wav)
    mono = np.clip(data.mean(axis=1), -1, 1)
    start = (
        max(0, int(np.argmax(np.abs(mono) > _SILENT)) - rate) if longest < _JUDGED_SECONDS else 0
    )
    frame = av.AudioFrame.from_ndarray(
        np.ascontiguousarray(mono[None, start : start + int(longest * rate)]), "fltp", "mono"
    )
    frame.sample_rate = rate
    with av.open(file := io.BytesIO(), "w", "mp3") as container:
        stream: Any = container.add_stream("libmp3lame", rate, layout="mono")
        stream.bit_rate = 64_000
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()
