"""The example plug-in, installed from its own wheel."""

import shutil
import subprocess
import sys

from PIL import Image
from support import ROOT, picture, run, write


def test_a_third_partys_domain_distills_applies_and_inspects(tmp_path, wiki, monkeypatch):
    source = shutil.copytree(ROOT / "examples/plugin", tmp_path / "source")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, source]
    subprocess.run(build, check=True, capture_output=True)
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path / "site", "zip")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    monkeypatch.setenv("STILLROOM_WIKI", str(wiki.root))

    _, report = run("distill", "-d", "canvas", source / "sunrise.py")
    assert [card["status"] for card in report.get("skills", [])] == ["verified"], report
    ours, out = write(tmp_path / "ours.png", picture("white", (400, 400))), tmp_path / "out.png"
    assert [one["kind"] for one in run("inspect", ours)[1]["findings"]] == ["blank"]
    skill_id = report["skills"][0]["skill_id"]
    status, done = run("apply", skill_id, "--set", "sea_height=20", "--into", ours, "--out", out)
    assert (status, done.get("findings")) == (0, []), done
    subprocess.run([sys.executable, done["script"], again := tmp_path / "again.png"], check=True)
    for file in (out, again):
        column = [Image.open(file).getpixel((200, y)) for y in (250, 370, 390)]
        assert column == [(255, 255, 255), (255, 165, 0), (70, 130, 180)]
