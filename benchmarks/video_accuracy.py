"""Steps found and code lines read exactly, on recordings whose truth is known.

python benchmarks/video_accuracy.py FOLDER_FOR_RECORDINGS
"""

import difflib
import sys
import tempfile
from pathlib import Path

from measuring import evidence
from recordings import recordings

for recording in recordings(Path(sys.argv[1])):
    with tempfile.TemporaryDirectory() as folder:
        report = evidence(recording.path, "keyframes,code", Path(folder)).report
    times = [frame["time"] for frame in report["keyframes"]]
    found = sum(any(start <= time <= end for time in times) for start, end in recording.steps)
    true = list(filter(None, recording.code))
    read = [line for script in report["code"] for line in script["text"].split("\n") if line]
    matcher = difflib.SequenceMatcher(None, true, read, autojunk=False)
    exact = sum(block.size for block in matcher.get_matching_blocks())
    print(
        f"{recording.path.stem}: {found} of {len(recording.steps)} steps in {len(times)} frames; "
        f"{exact} of {len(true)} lines exact, {len(read) - exact} wrong or extra"
    )
