"""Key frames against PySceneDetect on 10 minutes of video, and peak memory on 100 against 10.

python benchmarks/video_speed.py [VIDEO]

The video, by default the example, is repeated to those lengths without being encoded again.
"""

import sys
import tempfile
import time
from pathlib import Path

import av
from measuring import evidence
from recordings import EXAMPLES
from scenedetect import ContentDetector, detect


def repeated(source: Path, minutes: int, target: Path) -> Path:
    with av.open(source) as video, av.open(target, "w") as out:
        track = video.streams.video[0]
        copy, length = out.add_stream_from_template(track), track.duration
        for lap in range(round(60 * minutes / (length * track.time_base))):
            video.seek(0)
            for packet in (one for one in video.demux(track) if one.size):
                packet.pts += lap * length
                packet.dts += lap * length
                packet.stream = copy
                out.mux(packet)
    return target


source = Path(sys.argv[1]) if sys.argv[1:] else EXAMPLES / "gold-ring.mp4"
with tempfile.TemporaryDirectory() as scratch:
    videos = [repeated(source, minutes, Path(scratch, f"{minutes}.mp4")) for minutes in (10, 100)]
    short, long = (evidence(video, "keyframes", video.with_suffix("")) for video in videos)
    started = time.perf_counter()
    scenes = detect(str(videos[0]), ContentDetector())
    theirs = time.perf_counter() - started
print(f"key frames: {len(short.report['keyframes'])} in {short.seconds:.1f} s")
print(f"PySceneDetect: {len(scenes)} scenes in {theirs:.1f} s; ratio {short.seconds / theirs:.3f}")
print(
    f"peak memory: {short.peak_mb:.0f} and {long.peak_mb:.0f} MB; ratio {long.peak_mb / short.peak_mb:.2f}"
)
