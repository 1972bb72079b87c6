"""Functions that are copied into the skills that need them."""

import re
from typing import Any

from ezdxf.math import Matrix44
from ezdxf.transform import inplace


def _entry(table: Any, name: str, settings: dict, is_new: bool) -> Any:
    """Add a layer or a style. A drawing that is in use keeps its own of that name."""
    if not table.has_entry(name):
        return table.new(name, settings)
    if is_new:
        table.get(name).update_dxf_attribs(settings)
    return table.get(name)


def _free(name: str, taken: Any) -> str:
    return next(
        one for one in (name, *(f"{name} {n}" for n in range(2, 10_000))) if one not in taken
    )


def _sheet(drawing: Any, name: str) -> Any:
    """An unused layout of that name, or a new one."""
    if name in drawing.layouts and not len(drawing.layouts.get(name)):
        return drawing.layouts.get(name)
    return drawing.layouts.new(_free(name, drawing.layouts))


def _plain(text: str) -> str:
    """A text that MTEXT shows as it is."""
    return re.sub(r"([\\{}])", r"\\\1", text).replace("\n", r"\P")


def _true_color(color: str) -> int:
    return int(color.lstrip("#"), 16)


def _move(entities: list, at: tuple, scale: float) -> None:
    """Dimensions keep the values that they show."""
    if scale <= 0:
        raise ValueError("`scale` must be more than 0.")
    for (
        entity
    ) in entities:  # rendering a dimension can leave an attribute None, which cannot be moved
        for name in [name for name, value in entity.dxfattribs().items() if value is None]:
            entity.dxf.discard(name)
    if any(at) or scale != 1:
        inplace(entities, Matrix44.scale(scale) @ Matrix44.translate(at[0], at[1], 0))
