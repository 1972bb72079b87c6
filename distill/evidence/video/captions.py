"""Captions as phrases: without markup, and each said once."""

import html
import io
import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import Any

import srt
import webvtt
from av.container import InputContainer
from webvtt.errors import MalformedCaptionError, MalformedFileError

from ....runtime.errors import SourceError
from .container import start_of

Phrase = tuple[float, float, str]

# Only tags that captions have, as speech may hold `i < count and radius > 0`.
_MARKUP = re.compile(
    r"</?(?:[biusc]|ruby|rt|v|lang|font)(?:\.[\w.-]+)?>|<(?:v|lang)(?:\.[\w.-]+)? [^<>=]*\w>"
    r"|<font \w+=[^<>]*>|<[\d:]+\.\d+>|\{\\[^{}]*\}",
    re.IGNORECASE,
)
_SOUND = re.compile(r"(\[[\w ]+\]|[♪♫\s])*")
_ROLLING_GAP = 0.1  # seconds


def read_captions(text: str, name: str) -> list[Phrase]:
    """SubRip, WebVTT or SubViewer. Raises `SourceError` if the file is none of them."""
    kind = PurePosixPath(name).suffix.lower()[1:]
    try:
        if kind == "srt" or not text.strip():
            cues = [
                (c.start.total_seconds(), c.end.total_seconds(), c.content) for c in srt.parse(text)
            ]
        else:
            # Automatic captions open a cue with a line of one space, at which the parser would end it.
            stream = io.StringIO(re.sub(r"(-->.*\n)[ \t]+\n(?!.*-->)", r"\1", text))
            captions = webvtt.from_buffer(stream, format=kind)
            cues = [(_seconds(c.start), _seconds(c.end), c.raw_text) for c in captions]
    except (srt.SRTParseError, ValueError, MalformedFileError, MalformedCaptionError) as error:
        raise SourceError(
            f"The captions {name} cannot be read: {error!s:.150}", "Mend or remove them."
        ) from None
    return _phrases(cues)


def embedded_captions(container: InputContainer) -> list[Phrase]:
    """The text of a subtitle track inside the file, English for choice."""
    tracks = sorted(container.streams.subtitles, key=lambda track: track.language != "eng")
    cues = []
    packet: Any
    for packet in container.demux(tracks[0]) if tracks else ():
        for subtitle in packet.decode() if packet.size else ():
            start = float(packet.pts * packet.time_base) - start_of(container)
            text = getattr(subtitle, "dialogue", b"").decode(errors="replace")
            cues.append((start, start + float((packet.duration or 0) * packet.time_base), text))
    return _phrases(cues)


def _seconds(stamp: str) -> float:
    return sum(float(part) * 60**power for power, part in enumerate(reversed(stamp.split(":"))))


def _phrases(cues: Iterable[Phrase]) -> list[Phrase]:
    """Rolling captions show a line again above the next, or grow it word by word."""
    phrases: list[Phrase] = []
    shown: list[str] = []
    shown_until = 0.0
    for start, end, text in sorted(cues, key=lambda cue: cue[0]):
        plain = html.unescape(_MARKUP.sub("", text))
        lines = [line.split() for line in plain.split("\n") if not _SOUND.fullmatch(line)]
        words = [word for line in lines for word in line]
        repeats = [n for n in range(1, len(words) + 1) if words[:n] == shown[-n:]]
        # Only a whole line or a whole cue is a repeat; "that" may end one cue and begin the next.
        whole = [n for n in repeats if n in (len(shown), len(words)) or words[:n] == lines[0]]
        fresh = words[max(whole, default=0) if start - shown_until <= _ROLLING_GAP else 0 :]
        if fresh:
            phrases.append((round(start, 3), round(end, 3), " ".join(fresh)))
        shown, shown_until = words or shown, end
    return phrases
