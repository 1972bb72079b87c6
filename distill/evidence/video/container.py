"""Open a video file, and read what it says of itself."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import av
from av.container import InputContainer
from av.error import FFmpegError

from ....runtime.errors import SourceError

# A playlist under a video's name could make FFmpeg read other files, or addresses.
_ONLY_MEDIA = {
    "protocol_whitelist": "file",
    "format_whitelist": "mov,matroska,avi,gif,ogg,mpegts,mpeg,flv,asf,mp3,aac,wav,flac",
}


@contextlib.contextmanager
def open_media(path: Path, name: str) -> Iterator[InputContainer]:
    """Raises `SourceError`, naming the file, for whatever FFmpeg cannot read."""
    if path.stat().st_size == 0:
        raise SourceError(f"{name} is empty.")
    try:
        with av.open(path, container_options=_ONLY_MEDIA, metadata_errors="replace") as container:
            yield container
    except FFmpegError as error:
        raise SourceError(
            f"{name} is truncated, damaged or not a video: {error.strerror}."
        ) from None


def start_of(container: InputContainer) -> float:
    """The timestamp that a player shows as 0:00."""
    return (container.start_time or 0) / av.time_base


def duration_of(container: InputContainer) -> float:
    """0 if the file does not say."""
    return (container.duration or 0) / av.time_base


def chapters_of(container: InputContainer) -> list[tuple[float, str]]:
    return [
        (
            float(chapter["start"] * (chapter["time_base"] or 0)),
            chapter["metadata"].get("title", ""),
        )
        for chapter in container.chapters()
    ]
