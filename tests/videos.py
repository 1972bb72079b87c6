"""Small videos for tests."""

from fractions import Fraction

import av
import numpy as np
from PIL import Image, ImageDraw

SIZE = (320, 180)


def slide(number):
    picture = Image.new("RGB", SIZE, ("navy", "ivory", "darkgreen", "orange")[number % 4])
    ImageDraw.Draw(picture).text((20, 20), f"Slide {number}", "gray", font_size=40)
    return picture


def encode(path, pictures, rate=2, chapters=(), sound=None, **options):
    with av.open(path, "w", options=options) as out:
        out.set_chapters(
            [
                {
                    "id": n,
                    "start": start,
                    "end": end,
                    "time_base": Fraction(1),
                    "metadata": {"title": title},
                }
                for n, (start, end, title) in enumerate(chapters, 1)
            ]
        )
        stream = out.add_stream("libx264", rate=rate, options={"preset": "veryfast"})
        stream.width, stream.height = pictures[0].size
        if sound is not None:
            track = out.add_stream("aac", rate=16000, layout="mono")
            frame = av.AudioFrame.from_ndarray(sound.astype(np.float32)[None], "flt", "mono")
            frame.sample_rate, frame.pts = 16000, 0
            out.mux([*track.encode(frame), *track.encode()])
        for picture in pictures:
            out.mux(stream.encode(av.VideoFrame.from_image(picture)))
        out.mux(stream.encode())
    return path


def clip(path, slides=3, seconds=3, **options):
    return encode(path, [slide(n) for n in range(slides) for _ in range(2 * seconds)], **options)


def with_sound(path, samples):
    return clip(path, sound=samples)
