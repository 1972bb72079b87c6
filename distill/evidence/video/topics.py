"""Divide a long video that has no chapters, at the places where its words change most."""

import math
import re
from collections import Counter

from ..pieces import Piece, clock

_TYPICAL = 210  # seconds in a topic
_SHORTEST = 100
_WINDOW = 75  # seconds on each side of a place that are compared
_OPENER = re.compile(r"(now|next|let us|let's|another|finally|moving on)\b", re.IGNORECASE)


def find_topics(
    speech: list[Piece], frames: list[Piece], duration: float
) -> list[tuple[float, str]]:
    """The start and title of each. A short video has none."""
    wanted = round(duration / _TYPICAL)
    if wanted < 2:
        return []
    stop = _stop_words() if speech else set()
    said = [
        (piece.seconds[0], [w for w in _words(piece.text) if w not in stop])
        for piece in speech
        if piece.seconds
    ]
    rarity = Counter(word for _, words in said for word in set(words))

    def weights(start: float, end: float) -> Counter[str]:
        found = Counter(word for time, words in said if start <= time < end for word in words)
        return Counter({w: n * math.log(1 + len(said) / rarity[w]) for w, n in found.items()})

    def novelty(piece: Piece) -> float:
        time = piece.seconds[0] if piece.seconds else 0
        before, after = weights(time - _WINDOW, time), weights(time, time + _WINDOW)
        shared = sum(weight * after[word] for word, weight in before.items())
        cosine = shared / (math.hypot(*before.values()) * math.hypot(*after.values()) or 1)
        at_cut = any(frame.cut and abs(frame.time - time) < 4 for frame in frames)
        return 0.1 * at_cut + 0.05 * bool(_OPENER.match(piece.text)) - cosine

    starts = [0.0]
    for piece in sorted(speech or frames, key=novelty, reverse=True):
        time = piece.seconds[0] if piece.seconds else 0
        if len(starts) < wanted and all(abs(time - s) >= _SHORTEST for s in (*starts, duration)):
            starts.append(time)
    starts.sort()
    spans = [weights(*span) for span in zip(starts, [*starts[1:], duration], strict=True)]
    return [
        (start, _title(own, spans) or f"From {clock(start)}")
        for start, own in zip(starts, spans, strict=True)
    ]


def _stop_words() -> set[str]:
    from bm25s.stopwords import STOPWORDS_EN_PLUS

    return {*STOPWORDS_EN_PLUS, "let", "use", "see", "type", "press", "enter", "going", "like"}


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"[^\s.,;:!?\"'()।]+", text.lower()) if len(word) > 2]


def _title(own: Counter[str], every: list[Counter[str]]) -> str:
    """The words that are most its own."""
    ranked = sorted(own, key=lambda word: -(own[word] ** 2) / sum(span[word] for span in every))
    distinct = [word for word in ranked[:8] if word.removesuffix("s") not in {*ranked[:8]} - {word}]
    return ", ".join(distinct[:3]).capitalize()
