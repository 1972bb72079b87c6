"""A drawing, or one of its blocks, as code."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ezdxf.render.arrows import ARROWS

from ...worker.writing import Code, Writer, call, identifier
from .. import standalone
from .entities import Entities, settings_of, value_of
from .survey import SETTINGS, content, layouts

SNIPPETS = Path(__file__).with_name("snippets.py")

_ENTITIES = 5000  # of one drawing
_ARROWS = ("dimblk", "dimblk1", "dimblk2", "dimldrblk")


def read_drawing(drawing: Any, title: str) -> Writer | None:
    used = [layout for layout in layouts(drawing) if content(layout)]
    if not used:
        return None
    reader = _Reader(drawing, "Drawing", title)
    writer, spaces = (
        reader.writer,
        {one.name: reader.gather(one.entities_in_redraw_order()) for one in used},
    )
    reader.definitions()
    for layout in used:
        writer.remark(layout.name)
        if layout.is_modelspace:
            writer.let("model", call("drawing.modelspace"))
            writer.let("first", call("len", Code("model")))
            reader.entities.write("model", spaces[layout.name])
            writer.do(
                "_move",
                Code("list(model)[first:]"),
                writer.parameter("at", (0.0, 0.0)),
                writer.parameter("scale", 1.0),
            )
        else:
            writer.let("sheet", call("_sheet", Code("drawing"), layout.name))
            writer.do(
                "sheet.dxf_layout.update_dxf_attribs", settings_of(layout.dxf_layout, ("taborder",))
            )
            reader.entities.write("sheet", spaces[layout.name])
    return writer


def named_blocks(drawing: Any) -> list[Any]:
    return [
        one
        for one in drawing.blocks
        if one.name[0] not in "*_$" and len(one) and not one.is_any_layout
    ]


def read_block(drawing: Any, block: Any, title: str) -> Writer:
    reader = _Reader(drawing, f"Block {block.name}", f"{title}: {block.name}")
    writer = reader.writer
    reader.define(block.name)
    reader.definitions()
    writer.line()
    place = {"rotation": writer.parameter("rotation", 0.0)} | dict.fromkeys(
        ("xscale", "yscale", "zscale"), writer.parameter("scale", 1.0)
    )
    at = writer.parameter("at", (0.0, 0.0))
    writer.let(
        "entity",
        call(
            "drawing.modelspace().add_blockref",
            Code(f"{reader.define(block.name)}.name"),
            at,
            place,
        ),
    )
    if values := attribute_values(block):
        writer.do(
            "entity.add_auto_attribs",
            {tag: writer.text(identifier(tag, "text"), text) for tag, text in values.items()},
        )
    return writer


def attribute_values(block: Any) -> dict[str, str]:
    return {one.dxf.tag: one.dxf.text or one.dxf.tag for one in block.attdefs()}


class _Reader:
    def __init__(self, drawing: Any, key: str, title: str) -> None:
        self._drawing, self.writer = drawing, Writer(key, title, "drawing: Drawing", SNIPPETS)
        self.writer.imports.add("from ezdxf.document import Drawing")
        self.writer.reserve("model sheet entity boundary values first is_new")
        self.entities = Entities(self.writer, self.define, self._attached)
        self._all: list[Any] = []
        self._names: dict[str, Code] = {}
        self._blocks: dict[str, list[Any]] = {}  # each after those that it uses

    def gather(self, entities: Any) -> list[Any]:
        """What will be written of them, having noted the blocks that they use."""
        found = []
        for entity in self.entities.plain(entities):
            if len(self._all) >= _ENTITIES:
                self.writer.omit(f"the entities after the first {_ENTITIES}")
                break
            if entity.dxftype() == "INSERT" and entity.dxf.name not in self._drawing.blocks:
                self.writer.omit("a reference to a block that is not defined")
                continue
            self._all.append(entity)
            found.append(entity)
            if entity.dxftype() == "INSERT":
                self.define(entity.dxf.name)
        return found

    def define(self, name: str) -> Code:
        if name not in self._names:
            self._names[name] = self.writer.name(f"{identifier(name, 'unnamed')}_block")
            self._blocks[name] = self.gather(self._drawing.blocks.get(name))
        return self._names[name]

    def definitions(self) -> None:
        """The settings, line types, styles, layers and blocks that the gathered entities use."""
        writer, drawing, plain = self.writer, self._drawing, standalone.load(None)
        writer.line("is_new = not len(drawing.modelspace())")
        with writer.block("if is_new"):
            for name in SETTINGS:
                if (value := drawing.header.get(name)) not in (None, plain.header.get(name)):
                    writer.let(f"drawing.header[{name!r}]", value_of(value))
        layers = list(self._entries("layers", "layer", self._all))
        dimensions = list(self._entries("dimstyles", "dimstyle", self._all))
        for linetype in self._entries("linetypes", "linetype", [*self._all, *layers]):
            self._linetype(linetype)
        texts = {one.dxf.get("dimtxsty") for one in dimensions}
        for style in self._entries("styles", "style", self._all, *filter(None, texts)):
            self._entry("styles", style, settings_of(style) | {"font": style.dxf.font})
        overrides = [
            one.override().dimstyle_attribs for one in self._all if hasattr(one, "override")
        ]
        arrows = {
            own.get(name) for own in (*map(settings_of, dimensions), *overrides) for name in _ARROWS
        }
        for arrow in sorted(filter(None, arrows)):
            if ARROWS.is_acad_arrow(arrow) or ARROWS.is_ezdxf_arrow(arrow):
                writer.do("drawing.acquire_arrow", arrow)
            elif arrow in drawing.blocks:
                self.define(arrow)
        for style in dimensions:
            # Defaults are written too, as leaving one unset is not the same.
            self._entry("dimstyles", style, settings_of(style, defaults=True))
        for layer in layers:
            own = settings_of(layer, ("true_color",)) | (
                {"true_color": layer.dxf.true_color} if layer.rgb else {}
            )
            if own.get("color", 0) > 0:
                own["color"] = writer.color(identifier(layer.dxf.name, "layer"), own["color"])
            self._entry("layers", layer, own)
            if layer.has_extension_dict and layer.get_vp_overrides().has_overrides():
                writer.omit("a layer's other look in a viewport")
        for name, entities in self._blocks.items():
            writer.remark(f"The block {name}")
            free = call("_free", name.replace("*", "Unnamed "), Code("drawing.blocks"))
            writer.let(
                self._names[name],
                call("drawing.blocks.new", free, value_of(drawing.blocks.get(name).base_point)),
            )
            self.entities.write(self._names[name], entities)

    def _entries(self, table: str, attribute: str, users: list[Any], *more: str) -> Iterator[Any]:
        users = [*users, *(one for user in users for one in getattr(user, "attribs", ()))]
        names = {
            *more,
            *(getattr(one.dxf, attribute) for one in users if one.dxf.is_supported(attribute)),
        }
        return (
            entry
            for entry in getattr(self._drawing, table)
            if entry.dxf.name.lower() in map(str.lower, map(str, names))
        )

    def _entry(self, table: str, entry: Any, settings: dict[str, Any]) -> None:
        self.writer.do("_entry", Code(f"drawing.{table}"), entry.dxf.name, settings, Code("is_new"))

    def _linetype(self, linetype: Any) -> None:
        lengths = [
            value_of(tag.value) for tag in linetype.pattern_tags.tags if tag.code in (40, 49)
        ]
        if len(lengths) > 1:
            self.writer.do(
                "_entry",
                Code("drawing.linetypes"),
                linetype.dxf.name,
                {"description": linetype.dxf.description, "pattern": lengths},
                False,
            )
        if linetype.pattern_tags.is_complex_type():
            self.writer.omit("the text or shapes in a line type")

    def _attached(self, definition: Any) -> Path | None:
        files = (file for one, file in standalone.attachments(self._drawing) if one is definition)
        return next(filter(Path.is_file, files), None)
