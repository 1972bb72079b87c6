"""Rebuilds the document beside it, without Stillroom. Its last argument may name the result.

It runs the steps below with all your rights, outside any sandbox: read them first.
"""

import base64
import sys
import tempfile
import types
from pathlib import Path

import contextlib
import hashlib
import shutil
from pathlib import Path, PureWindowsPath
from typing import Any

from ezdxf import recover, units  # pip install ezdxf
from ezdxf.filemanagement import new, readfile
from ezdxf.lldxf.const import DXFStructureError


def load(file: Path | str | None) -> Any:
    if file is None:
        return new("R2018", units=units.MM)
    try:
        return readfile(file)
    except DXFStructureError:
        if b"EOF" not in Path(file).read_bytes()[-64:]:
            raise ValueError("The file ends early.") from None
        drawing, _ = recover.readfile(file)  # many programs write DXF loosely
        drawing.filename = str(file)
        return drawing


def applying(drawing: Any, parameters: dict[str, Any]) -> contextlib.AbstractContextManager[None]:
    return contextlib.nullcontext()


def attachments(drawing: Any) -> list[tuple[Any, Path]]:
    """Its pictures and underlays, each with the file where its path leads or, failing that, beside it."""
    home, found = Path(drawing.filename or ".").parent, []
    for definition in drawing.objects.query("IMAGEDEF PDFDEFINITION DWFDEFINITION DGNDEFINITION"):
        path = PureWindowsPath(definition.dxf.filename or "-")
        found += [(definition, file) for file in (home / path.name, home / path.as_posix())]
    return found


def save(drawing: Any, file: Path) -> None:
    """What it shows is copied into `assets/` beside it."""
    for definition, source in attachments(drawing):
        if source.is_file():
            data = source.read_bytes()
            name = f"assets/{hashlib.sha1(data).hexdigest()[:8]}/{source.name}"
            (file.parent / name).parent.mkdir(parents=True, exist_ok=True)
            (file.parent / name).write_bytes(data)
            definition.dxf.filename = name
    drawing.saveas(file)


def deliver(file: Path | str, result: Path) -> None:
    if (assets := Path(file).with_name("assets")).is_dir():
        shutil.copytree(assets, result.with_name("assets"), dirs_exist_ok=True)
    shutil.copyfile(file, result)


def step(file, code, parameters, paths, files):
    """Apply one step to the document in `file`, and return the file that holds the result."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(base64.b64decode(data))
    document, saved = load(file), Path(tempfile.mkdtemp(dir=scratch)) / result.name
    is_script, parameters = parameters is None, parameters or {}
    module = sys.modules["skill"] = types.ModuleType("__main__" if is_script else "skill")
    vars(module).update({"__file__": str(folder / "skill.py"), 'drawing': document})
    with applying(document, parameters):
        exec(compile(code, "skill.py", "exec"), vars(module))
        if not is_script and not hasattr(module, "apply"):
            module.create(saved, **arguments(module.create, parameters, paths, folder))
            return saved
        if not is_script or (hasattr(module, "apply") and "apply" not in calls(code)):
            module.apply(document, **arguments(module.apply, parameters, paths, folder))
    save(document, saved)
    return saved


def arguments(entry, parameters, paths, folder):
    given = dict(parameters)
    for name, default in (entry.__kwdefaults__ or {}).items():
        if isinstance(default, Path) or name in paths:
            given[name] = folder / given.get(name, default)
        elif isinstance(default, tuple) and name in given:
            given[name] = tuple(given[name])
    return given


def calls(code):
    import ast

    return {getattr(node.func, "id", "") for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call)}


result = Path(__file__).resolve().parent / 'artifact.rebuilt.dxf'
if sys.argv[-1].endswith(result.suffix):
    result = Path(sys.argv[-1]).resolve()

with tempfile.TemporaryDirectory() as scratch:
    file = None

    # 1. Flange (flange-fbdbc63fadc5)
    file = step(
        file,
        r'''import ezdxf
from ezdxf.math import Vec2
from ezdxf.tools.standards import setup_drawing


def apply(
    drawing: ezdxf.document.Drawing,
    *,
    outer_radius: float = 80,
    hole_count: int = 8,
    bore_radius: float = 30,
    circle_radius: float = 7,
    circle_center: tuple[float, float] = (0, 0),
) -> None:
    """Flange: adds 11 circles, 3 layers, 2 lines and a dimension."""

    doc = drawing
    setup_drawing(doc, True)
    for name, color, linetype in (
        ("OUTLINE", 7, "CONTINUOUS"),
        ("CENTRE", 1, "CENTER"),
        ("DIMENSIONS", 4, "CONTINUOUS"),
    ):
        if name not in doc.layers:
            doc.layers.add(name, color=color, linetype=linetype)
    msp = doc.modelspace()
    outline, centre = {"layer": "OUTLINE"}, {"layer": "CENTRE", "ltscale": 8}

    msp.add_circle(circle_center, outer_radius, outline)
    msp.add_circle((0, 0), bore_radius, outline)
    pitch = (outer_radius + bore_radius) / 2
    msp.add_circle((0, 0), pitch, centre)
    for hole in range(hole_count):
        msp.add_circle(Vec2.from_deg_angle(360 * hole / hole_count, pitch), circle_radius, outline)
    for end in (Vec2(outer_radius + 8, 0), Vec2(0, outer_radius + 8)):
        msp.add_line(-end, end, centre)

    style = {"dimtxt": 6, "dimasz": 4, "dimlfac": 1, "dimgap": 2}
    ends = ((-outer_radius, 0), (outer_radius, 0))
    msp.add_linear_dim(
        (0, -outer_radius - 22), *ends, override=style, dxfattribs={"layer": "DIMENSIONS"}
    ).render()
''',
        parameters={},
        paths=[],
        files={},
    )

    result.parent.mkdir(exist_ok=True)
    deliver(file, result)
print(f"Saved {result}")
