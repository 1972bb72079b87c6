"""Two pictures a second from a video, decoding as little as it can.

Groups of pictures are decoded side by side, without the frames that no other needs. A group is left
early once only tiny packets remain and its picture is already that of the next key frame.
"""

import itertools
import os
import re
import statistics
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import av
from av.container import InputContainer
from av.error import InvalidDataError

from ....runtime.cancelling import check_cancelled
from ....runtime.errors import SourceError
from .changes import Differ
from .container import duration_of, start_of
from .pictures import Picture

TICK = 0.5  # seconds between samples
_LONGEST_RUN = 10.5  # seconds; it bounds the pictures held for a video with few key frames
_SMOOTH = 0.07  # with a longer gap between frames, a skipped frame may be the only sight of a step
# With one reference, x264's P-frames need no B-frame. With more, skipping those corrupts the text.
_ONE_REFERENCE = re.compile(rb"x264 - core [^\0]* ref=1 ")
_WORKERS = min(4, os.cpu_count() or 1)


@dataclass
class _Source:
    origin: float
    skipped: str = "NONREF"
    spare: list[Any] = field(default_factory=list)  # decoders, whose buffers are dear to make again


class _Run:
    """Packets from one key frame on. If they do not reach the next, another run continues them."""

    def __init__(self, packets: list[Any], decoder: Any, source: _Source, *, ends: bool) -> None:
        self.decoder, self.ends, self._source = decoder, ends, source
        times = [_time(packet) - source.origin for packet in packets]
        gaps = [later - earlier for earlier, later in itertools.pairwise(sorted(times))]
        usual = statistics.median(packet.size for packet in packets)
        loud = [
            t for t, packet in zip(times, packets, strict=True) if packet.size > 3 * usual + 150
        ]
        self._quiet_from, self._last = max(loud, default=0), max(times)
        self._frames = self._decode(
            packets, source.skipped if max(gaps, default=1) < _SMOOTH else "DEFAULT"
        )
        self._first: list[Picture] | None = None
        self._lock = threading.Lock()

    def first(self) -> list[Picture]:
        """The run before this one may ask too, from another thread."""
        with self._lock:
            if self._first is None:
                self._first = list(itertools.islice(self._frames, 1))
            return self._first

    def pictures(self, following: "_Run | None", before: Future[Any] | None) -> list[Picture]:
        """The last picture of each tick."""
        if before:
            before.result()
        kept: dict[int, Picture] = {}
        next_look, differ = self._quiet_from + 0.2, Differ()
        for picture in itertools.chain(self.first(), self._frames):
            kept[int(picture.time / TICK)] = picture
            if following and self.ends and next_look <= picture.time < self._last - TICK:
                if any(not differ.between(picture, key) for key in following.first()):
                    break
                next_look = picture.time + 1
        del self._frames
        if self.ends:
            self.decoder.flush_buffers()
            self._source.spare.append(self.decoder)
        return [picture.prepared() for picture in kept.values()]

    def _decode(self, packets: list[Any], skipped: str) -> Iterator[Picture]:
        self.decoder.skip_frame = skipped
        for packet in [*packets, None] if self.ends else packets:
            try:
                frames = self.decoder.decode(packet)
            except InvalidDataError:
                continue  # a player shows the frames after a damaged one, too
            for frame in frames:
                stamp = frame.pts if frame.pts is not None else frame.dts or 0
                yield Picture(
                    frame, max(0, float(stamp * packets[0].time_base) - self._source.origin)
                )


class Samples:
    """One picture for every tick, in order. After them all, `duration` is the video's length."""

    def __init__(self, container: InputContainer, name: str) -> None:
        stream = container.streams.best("video")
        if stream is None or stream.codec_context is None:
            raise SourceError(f"{name} has no video that can be decoded.")
        self._container, self._stream, self._name = container, stream, name
        self._source = _Source(start_of(container))
        self.duration = 0.0

    def __iter__(self) -> Iterator[Picture]:
        held: Picture | None = None
        for picture in self._decoded():
            check_cancelled()
            if held and int(picture.time / TICK) > int(held.time / TICK):
                yield from _until(held, picture.time)
            held = picture
        declared = duration_of(self._container)
        if held is None:
            raise SourceError(f"{self._name} is truncated or damaged: no frame can be decoded.")
        if self.duration < 0.97 * declared - 1:
            raise SourceError(
                f"{self._name} is truncated: it ends after {self.duration:.0f} of {declared:.0f} s."
            )
        yield from _until(held, self.duration)

    def _decoded(self) -> Iterator[Picture]:
        pending: deque[Future[list[Picture]]] = deque()
        before = None
        with ThreadPoolExecutor(_WORKERS) as pool:
            for run, following in itertools.pairwise(itertools.chain(self._runs(), [None])):
                assert run
                pending.append(pool.submit(run.pictures, following, before))
                before = None if run.ends else pending[-1]
                if len(pending) > _WORKERS:
                    yield from pending.popleft().result()
            while pending:
                yield from pending.popleft().result()

    def _runs(self) -> Iterator[_Run]:
        packets: list[Any] = []
        decoder = None
        for packet in self._packets():
            span = _time(packet) - _time(packets[0]) if packets else 0
            same_tick = packets and int(_time(packet) / TICK) == int(_time(packets[0]) / TICK)
            if packet.is_keyframe and same_tick and decoder is None:
                packets = []  # only the last picture of a tick is wanted
            if packets and (packet.is_keyframe or span > _LONGEST_RUN):
                run = _Run(
                    packets,
                    decoder or self._decoder(),
                    self._source,
                    ends=packet.is_keyframe,
                )
                packets, decoder = [], None if run.ends else run.decoder
                yield run
            packets.append(packet)
        if packets:
            yield _Run(packets, decoder or self._decoder(), self._source, ends=True)

    def _packets(self) -> Iterator[Any]:
        for packet in self._container.demux():  # sound too, as it may outlast the picture
            if packet.size and packet.time_base:
                end = _time(packet) + float((packet.duration or 0) * packet.time_base)
                self.duration = max(self.duration, end - self._source.origin)
                if packet.stream is self._stream:
                    if packet.is_keyframe and b"x264 - core" in (
                        opening := bytes(memoryview(packet)[:2000])
                    ):
                        self._source.skipped = (
                            "BIDIR" if _ONE_REFERENCE.search(opening) else "NONREF"
                        )
                    yield packet

    def _decoder(self) -> Any:
        if self._source.spare:
            return self._source.spare.pop()
        model: Any = self._stream.codec_context
        decoder: Any = av.CodecContext.create(model.codec, "r")
        decoder.extradata, decoder.thread_count = model.extradata, 1
        decoder.width, decoder.height = model.width, model.height
        decoder.bits_per_coded_sample = model.bits_per_coded_sample
        if model.format:
            decoder.pix_fmt = model.pix_fmt
        return decoder


def _time(packet: Any) -> float:
    return float((packet.pts if packet.pts is not None else packet.dts or 0) * packet.time_base)


def _until(picture: Picture, end: float) -> Iterator[Picture]:
    """A picture, and the same again at each later tick that it stays on screen for."""
    yield picture
    for tick in range(int(picture.time / TICK) + 1, int(end / TICK)):
        yield picture.at(round((tick + 0.5) * TICK, 3))
