"""Captions as people really save them, and speech where there are none."""

import shutil
import subprocess
import sys

import av
import numpy as np
import pytest
from stillroom import StillroomError
from support import ROOT, evidence, write
from videos import clip, with_sound

SRT = (
    "1\n00:00:01,000 --> 00:00:02,500\nAdd a café table.\n\n"
    "2\n00:00:03,000 --> 00:00:04,000\nLoop while i < count and radius > 0\n"
)
VTT = "WEBVTT\n\nNOTE ours\n\n" + SRT.replace(",", ".").replace("i < count", "i &lt; count")
SAID = [((1, 2.5), "Add a café table."), ((3, 4), "Loop while i < count and radius > 0")]
ROLLING = """WEBVTT
Kind: captions

00:00:00.000 --> 00:00:01.990 align:start position:0%
\x20
add<00:00:00.500><c> a</c><00:00:01.000><c.colorE5E5E5> cube</c>

00:00:01.990 --> 00:00:02.000
add a cube
\x20

00:00:02.000 --> 00:00:03.990
add a cube
cube<00:00:02.500><c> is</c><00:00:03.000><c> grey</c>

00:00:03.990 --> 00:00:04.000
cube is grey

00:00:04.000 --> 00:00:05.000
[Music]

00:00:08.000 --> 00:00:09.000
cube is grey
"""


def speech(video):
    return [(piece.seconds, piece.text) for piece in evidence(video, ["transcript"]).pieces]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("clip.srt", SRT.encode()),
        ("clip.srt", SRT.encode("utf-8-sig")),
        ("clip.srt", SRT.encode("utf-16")),
        ("clip.srt", SRT.replace("\n", "\r\n").encode()),
        ("clip.en.srt", SRT.encode()),
        ("clip.en-GB.SRT", SRT.replace("00:00:03,000", "00:0:03").encode()),
        ("clip.srt", SRT.replace("Add", '{\\an8}<font color="red"><i>Add</i></font>').encode()),
        ("clip.vtt", VTT.encode("utf-8-sig")),
        ("clip.vtt", VTT.replace("&lt;", "<").replace("Add", "<v Speaker 1>Add").encode("utf-16")),
    ],
)
def test_untidy_captions_give_the_clean_transcript(tmp_path, name, data):
    write(tmp_path / name, data)
    write(tmp_path / "clip.de.srt", SRT.replace("Add", "Baue"))
    write(tmp_path / "clip2.srt", SRT.replace("Add", "Take"))
    assert speech(clip(tmp_path / "clip.mp4")) == SAID


def test_rolling_captions_say_each_phrase_once(tmp_path):
    write(tmp_path / "clip.vtt", ROLLING.encode())
    found = speech(clip(tmp_path / "clip.mp4"))
    assert [(seconds[0], text) for seconds, text in found] == [
        (0, "add a cube"),
        (2, "cube is grey"),
        (8, "cube is grey"),
    ]


def test_captions_that_cannot_be_read_are_named(tmp_path):
    write(tmp_path / "clip.vtt", "just some words")
    with pytest.raises(StillroomError, match=r"clip\.vtt cannot be read"):
        speech(clip(tmp_path / "clip.mp4"))


def test_captions_inside_the_file_are_read(tmp_path):
    inputs = [av.open(clip(tmp_path / "a.mp4")), av.open(write(tmp_path / "b.srt", SRT))]
    with av.open(tmp_path / "both.mkv", "w") as out:
        tracks = [out.add_stream_from_template(one.streams[0]) for one in inputs]
        for one, track in zip(inputs, tracks, strict=True):
            for packet in (packet for packet in one.demux() if packet.size):
                packet.stream = track
                out.mux(packet)
            one.close()
    assert [text for _, text in speech(tmp_path / "both.mkv")] == [text for _, text in SAID]


@pytest.mark.parametrize("loudness", [None, 0, 0.2])
def test_no_track_silence_and_music_give_no_words(tmp_path, monkeypatch, loudness):
    monkeypatch.setenv("STILLROOM_WHISPER", "no-model-is-needed")
    beat = np.arange(8 * 16000) / 16000
    pitch = 220 * 2 ** (np.floor(beat * 4) % 5 / 6)
    tune = sum(np.sin(2 * np.pi * pitch * beat * n) / n for n in (1, 1.5, 2)) * (1 - beat * 4 % 1)
    video = tmp_path / "clip.mp4"
    found = evidence(
        clip(video) if loudness is None else with_sound(video, loudness * tune), ["transcript"]
    )
    assert (found.pieces, found.missing) == ([], [])


def test_a_real_whisper_model_hears_the_lesson(tmp_path, monkeypatch):
    video = shutil.copy(ROOT / "examples/blender/gold-ring.mp4", tmp_path)
    monkeypatch.setenv("STILLROOM_WHISPER", "absent")
    assert "STILLROOM_WHISPER" in evidence(video, ["transcript"]).missing[0]

    subprocess.run([sys.executable, ROOT / "tests/whisper_model.py", tmp_path], check=True)
    monkeypatch.setenv("STILLROOM_WHISPER", str(tmp_path))
    heard = speech(video)
    for words, spoken_at in (
        ("gold ring", 0),
        ("roughness", 51),
        ("large dark plane", 70),
        ("rim light", 114),
    ):
        (start, end), _ = next(phrase for phrase in heard if words in phrase[1])
        assert spoken_at - 2 < start < end < spoken_at + 9
