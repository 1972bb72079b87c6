"""The one shape that evidence has, whatever it was read from."""

from typing import Literal

from pydantic import BaseModel


class Piece(BaseModel):
    """A passage, a block of code or a picture. For a picture, `text` is its caption."""

    kind: Literal["text", "code", "image"]
    text: str
    section: list[str] = []  # the headings above it, outermost first
    blob: str = ""  # a picture's hash in the cache
    language: str = ""
    console: bool = False  # typed at a prompt, with the answers left out
    lines: tuple[int, int] | None = None  # in the resource's own file
    signature: str = ""
    needs: list[str] = []  # the imports and definitions that a region of code uses
    prose: str = ""  # its docstring, or the comment above it


class Evidence(BaseModel):
    title: str = ""
    pieces: list[Piece] = []

    def pictures(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.kind == "image"]
