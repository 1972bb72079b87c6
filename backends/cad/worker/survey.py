"""What is in a drawing: as items with digests, and as an agent needs to know it."""

from collections import Counter
from typing import Any

from ezdxf import bbox, units
from ezdxf.lldxf.tagwriter import TagCollector

from ...worker.application import Items, item

_LABELS = {
    "LWPOLYLINE": "polyline",
    "MTEXT": "text",
    "INSERT": "block reference",
    "3DFACE": "face",
    "ATTDEF": "attribute",
}
SETTINGS = ("$INSUNITS", "$MEASUREMENT", "$LTSCALE", "$PDMODE", "$PDSIZE", "$LWDISPLAY")
_TABLES = {
    "layers": "layer",
    "linetypes": "line type",
    "styles": "text style",
    "dimstyles": "dimension style",
}


def content(layout: Any) -> list[Any]:
    """Without the viewport that stands for a sheet of paper itself."""
    main = layout.main_viewport() if layout.is_any_paperspace else None
    return [entity for entity in layout if entity is not main]


def layouts(drawing: Any) -> list[Any]:
    return [drawing.layouts.get(name) for name in drawing.layouts.names_in_taborder()]


def items(drawing: Any) -> Items:
    for layout in layouts(drawing):
        if layout.is_any_paperspace:
            yield f"layout {layout.name}", item("layout", _tags(layout.dxf_layout))
        for entity in content(layout):
            label = _LABELS.get(entity.dxftype()) or entity.dxftype().lower().replace("_", " ")
            yield f"{label} #{entity.dxf.handle}", item(label, _tags(entity), content=True)
    for block in drawing.blocks:
        if not block.is_any_layout:
            yield (
                f"block {block.name}",
                item("block", [*map(_tags, block)], inner=block.name[0] in "*_"),
            )
    for table, label in _TABLES.items():
        for entry in getattr(drawing, table):
            yield f"{label} {entry.dxf.name}", item(label, _tags(entry), inner=label != "layer")
    yield (
        "settings",
        item("settings", [drawing.header.get(name) for name in SETTINGS], countable=False),
    )
    yield (
        "pictures",
        item(
            "pictures",
            [one.dxf.filename.rpartition("/")[2] for one in drawing.objects.query("IMAGEDEF")],
            countable=False,
        ),
    )


def describe(drawing: Any) -> dict[str, Any]:
    def brief(layout: Any) -> dict[str, Any]:
        box = bbox.extents(content(layout), fast=True)
        return {
            "entities": Counter(entity.dxftype() for entity in content(layout)),
            "extents": [[round(n, 3) for n in corner] for corner in (box.extmin, box.extmax)]
            if box.has_data
            else None,
            "texts": [entity.plain_text()[:60] for entity in layout.query("TEXT MTEXT")][:30],
        }

    return {
        "version": drawing.acad_release,
        "units": units.unit_name(drawing.units),
        "layouts": {layout.name: brief(layout) for layout in layouts(drawing)[:30]},
        "blocks": [block.name for block in drawing.blocks if block.name[0] not in "*_"][:80],
        **{table: [entry.dxf.name for entry in getattr(drawing, table)][:80] for table in _TABLES},
    }


def _tags(entity: Any) -> list[Any]:
    collector = TagCollector()
    entity.export_dxf(collector)
    return [tuple(tag) for tag in collector.tags]
