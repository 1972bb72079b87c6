"""openpyxl's objects as the expressions that make them."""

import contextlib
import copy
import functools
import inspect
import re
from collections.abc import Callable
from typing import Any

from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.descriptors.serialisable import Serialisable
from openpyxl.styles.colors import Color
from openpyxl.styles.proxy import StyleProxy
from openpyxl.worksheet.cell_range import MultiCellRange

from ...worker.writing import Code, Writer, call, literal

_UNWANTED = {
    "self",
    "extLst",
    "numCache",
    "strCache",
    "multiLvlStrCache",
    "dxfId",
    "id",
    "lang",
    "endParaRPr",
}
_SWITCHES = {"delete", "overlay"}
_REFERENCES = {"f", "ref", "sqref", "formula", "formula1", "formula2", "attr_text"}


class Expressions:
    """`locate` wraps a text that refers to cells, so that it follows the new sheets."""

    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.locate: Callable[[str], Any] = str
        self._classes: dict[type, str] = {}

    def of(self, value: Any, role: str = "", field: str = "") -> Any:
        value = copy.copy(value) if isinstance(value, StyleProxy) else value
        if isinstance(value, Color):
            return self._color(value, role)
        if isinstance(value, CellRichText):
            return self.new(CellRichText, *(self.of(part) for part in value))
        if isinstance(value, TextBlock):
            return self.new(TextBlock, self.of(value.font, "text"), value.text)
        if isinstance(value, MultiCellRange) or (field in _REFERENCES and isinstance(value, str)):
            return self.locate(str(value))
        if isinstance(value, Serialisable):
            return self.new(type(value), **self.fields(value, role))
        if isinstance(value, list | tuple):
            return [self.of(one, role, field) for one in value]
        if field == "srgbClr":
            return self._rgb(value, role)
        if field == "t" and value and role.endswith("title"):
            return self.writer.text(role, value)
        return value if value is None or isinstance(value, str | int | float) else str(value)

    def fields(self, value: Any, role: str = "", skip: str = "") -> dict[str, Any]:
        """Those of its arguments that differ from a new one's."""
        kind, plain, found = type(value), None, {}
        with contextlib.suppress(TypeError, ValueError):
            plain = kind()
        for name, parameter in _arguments(kind).items():
            if name in _UNWANTED or name in skip.split() or not hasattr(value, name):
                continue
            own, default = (
                _explicit(value, name),
                getattr(plain, name) if plain is not None else parameter.default,
            )
            is_plain = (
                not (own or default)
                if isinstance(own, list | tuple | MultiCellRange)
                else own == default
            )
            if not (is_plain or _is_alias(kind, name)):
                found[name] = literal(self.of(own, role, name))
        return found

    def new(self, kind: type, /, *arguments: Any, **keywords: Any) -> Code:
        if kind not in self._classes:
            name = self._classes[kind] = self.writer.name(kind.__name__)
            alias = f" as {name}" * (name != kind.__name__)
            self.writer.imports.add(f"from {kind.__module__} import {kind.__name__}{alias}")
        return call(self._classes[kind], *arguments, **keywords)

    def _color(self, color: Any, role: str) -> Any:
        if color.type == "rgb" and not color.tint:
            return color.rgb if color.rgb == "00000000" else self._rgb(color.rgb[-6:], role)
        return self.new(Color, **{color.type: color.value}, tint=color.tint or None)

    def _rgb(self, digits: Any, role: str) -> Any:
        if not (isinstance(digits, str) and re.fullmatch("[0-9A-Fa-f]{6}", digits)):
            return self.of(digits)
        name = self.writer.color(role.removesuffix("_title") or "rule", f"#{digits.upper()}")
        return call("_rgb", name) if isinstance(name, Code) else digits


def _explicit(owner: Any, name: str) -> Any:
    """Excel reads a setting that a chart leaves out as on or as off, by the program that wrote it."""
    value = getattr(owner, name)
    is_switch = name in _SWITCHES or (
        name.startswith("show") and type(owner).__module__.endswith("chart.label")
    )
    return False if value is None and is_switch and name in owner.__elements__ else value


@functools.cache
def _arguments(kind: type) -> dict[str, inspect.Parameter]:
    """With those that it hands on to its base class."""
    own = dict(inspect.signature(kind.__init__).parameters)
    hands_on = "kw" in own and kind.__mro__[1] is not Serialisable
    return own | (_arguments(kind.__mro__[1]) if hands_on else {})


def _is_alias(kind: type, name: str) -> bool:
    """Many arguments have a second name."""
    descriptor = inspect.getattr_static(kind, name, None)
    target = getattr(descriptor, "alias", None)
    return target in _arguments(kind) or (isinstance(descriptor, property) and not descriptor.fset)
