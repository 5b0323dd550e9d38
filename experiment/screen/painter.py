"""Shapes into pixels. Text is laid out without a display, so what is checked is what will be shown."""

import re
import unicodedata
from dataclasses import replace
from functools import cached_property, lru_cache
from importlib.util import find_spec
from io import BytesIO
from math import ceil
from pathlib import Path
from typing import NamedTuple

import resvg_py
from fontTools.ttLib import TTFont, TTLibError
from PIL import Image, ImageDraw, ImageFont

from ...stimuli.drawing import draw
from ...stimuli.errors import CitywError
from .pictures import fitted, open_picture
from .shapes import Box, Drawing, Photo, Shape, Text

# Lines are broken at this canvas height, so they break alike on every screen.
_LAYOUT_PIXELS = 1000
_SHRINKS = (1, 0.92, 0.84, 0.76, 0.68)
_HEADING, _LEADING, _PARAGRAPH_GAP = 1.45, 1.42, 0.55


class _Line(NamedTuple):
    text: str
    size: float
    bold: bool
    height: float


def bundled_fonts() -> Path:
    """Return PsychoPy's font folder, without the second that importing it takes."""
    spec = find_spec("psychopy")
    if spec is None or spec.origin is None:
        raise CitywError(
            "PsychoPy is not installed, and the window needs it: install cityw under Python 3.11"
        )
    return Path(spec.origin).parent / "assets" / "fonts"


@lru_cache(maxsize=64)
def _font(path: Path, pixels: float) -> ImageFont.FreeTypeFont:
    # An open file, as FreeType cannot open every accented path on Windows.
    with path.open("rb") as file:
        return ImageFont.truetype(file, pixels)


class Painter:
    """Paints in one font: a file, or else Noto Sans. Pictures are looked for in `folder`."""

    def __init__(self, font: str, folder: Path = Path()) -> None:
        self._folder = folder
        self._shrinks: dict[Text, float] = {}
        fonts = bundled_fonts()
        self._regular = Path(font) if font else fonts / "NotoSans-Regular.ttf"
        self._bold = Path(font) if font else fonts / "NotoSans-Bold.ttf"

    @cached_property
    def _glyphs(self) -> set[int]:
        try:
            with self._regular.open("rb") as file:
                return set(TTFont(file, fontNumber=0, lazy=True).getBestCmap() or ())
        except (OSError, TTLibError):
            raise CitywError(f"screen.font: {self._regular} is missing, or is not a font file") from None

    def check(self, text: Text) -> None:
        """Refuse words that the font cannot draw, or that do not fit their box."""
        glyphs = self._glyphs
        for letter in text.said.text:
            if ord(letter) not in glyphs and unicodedata.category(letter) not in ("Cc", "Cf"):
                raise CitywError(
                    f"{text.said.source}: {self._regular.name} has no {letter!r} (U+{ord(letter):04X}): "
                    "remove it, or set screen.font to a font that has it"
                )
        if (
            _right_to_left(text.said.text)
            and self._face(text.size, False).layout_engine != ImageFont.Layout.RAQM
        ):
            raise CitywError(f"{text.said.source}: right-to-left text needs the FriBiDi library installed")
        if sum(line.height for line in self._lines(text)) > text.height:
            advice = "shorten it, or start a new page with a line of ---" if text.page else "shorten it"
            raise CitywError(f"{text.said.source}: the text does not fit on the screen: {advice}")

    def check_picture(self, photo: Photo) -> None:
        """Refuse a picture that is missing or cannot be read."""
        try:
            open_picture(self._folder / photo.picture.file)
        except CitywError as error:
            raise CitywError(f"{photo.picture.source}: {error}") from None

    def paint(self, shape: Shape, scale: int) -> Image.Image:
        """Return a shape's picture on a canvas that is `scale` pixels high."""
        if isinstance(shape, Photo):
            return fitted(
                self._folder / shape.picture.file, round(shape.width * scale), round(shape.height * scale)
            )
        if isinstance(shape, Drawing):
            return draw(shape.look, round(shape.height * scale))
        return _paint_box(shape, scale) if isinstance(shape, Box) else self._paint_text(shape, scale)

    def _face(self, size: float, bold: bool, scale: int = _LAYOUT_PIXELS) -> ImageFont.FreeTypeFont:
        return _font(self._bold if bold else self._regular, max(size * scale, 1))

    def _lines(self, text: Text) -> list[_Line]:
        """Break words into lines, in smaller type if that makes them fit."""
        pages = [replace(text, said=said, sized_with=()) for said in text.sized_with] or [text]
        return self._broken(text, min(map(self._shrink, pages)))

    def _shrink(self, text: Text) -> float:
        if text not in self._shrinks:
            heights = (
                (shrink, sum(line.height for line in self._broken(text, shrink))) for shrink in _SHRINKS
            )
            self._shrinks[text] = next(
                (shrink for shrink, height in heights if height <= text.height), _SHRINKS[-1]
            )
        return self._shrinks[text]

    def _broken(self, text: Text, shrink: float) -> list[_Line]:
        paragraphs = re.split(r"\n\s*\n", text.said.text)
        lines: list[_Line] = []
        for number, paragraph in enumerate(paragraphs):
            heading = text.page and number == 0 and len(paragraphs) > 1 and len(paragraph) < 80
            size = text.size * shrink * (_HEADING if heading else 1)
            bold = text.bold or heading
            if number:
                lines.append(_Line("", size, bold, size * _PARAGRAPH_GAP))
            for typed in paragraph.split("\n"):
                wrapped = _wrap(typed, self._face(size, bold), text.width * _LAYOUT_PIXELS)
                lines += [_Line(words, size, bold, size * _LEADING) for words in wrapped]
        return lines

    def _paint_text(self, text: Text, scale: int) -> Image.Image:
        lines = [(line, self._face(line.size, line.bold, scale)) for line in self._lines(text)]
        margin = ceil(text.size * scale / 3)
        width = ceil(max(face.getlength(line.text) for line, face in lines)) + 2 * margin
        coverage = Image.new("L", (width, ceil(sum(line.height for line, _ in lines) * scale) + 2 * margin))
        x, anchor = width / 2, "mm"
        if text.page and sum(bool(line.text) for line, _ in lines) > 3:
            x, anchor = (width - margin, "rm") if _right_to_left(text.said.text) else (margin, "lm")
        pen, top = ImageDraw.Draw(coverage), float(margin)
        for line, face in lines:
            pen.text((x, round(top + line.height * scale / 2)), line.text, 255, face, anchor)
            top += line.height * scale
        picture = Image.new("RGB", coverage.size, text.colour)
        picture.putalpha(coverage)
        return picture


def _wrap(text: str, face: ImageFont.FreeTypeFont, width: float) -> list[str]:
    if face.getlength(text) <= width:
        return [text]
    lines = [""]
    for word in re.findall(r"[^ ]+ *", text):
        # Chinese and Japanese have no spaces, so a word that is wider than the box breaks anywhere.
        for piece in word if face.getlength(word) > width else [word]:
            if lines[-1] and face.getlength((lines[-1] + piece).rstrip()) > width:
                lines.append("")
            lines[-1] += piece
    return [line.rstrip() for line in lines]


def _right_to_left(text: str) -> bool:
    return any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text)


def _paint_box(box: Box, scale: int) -> Image.Image:
    width, height = (max(round(length * scale), 2) for length in (box.width, box.height))
    line = max(round(box.line * scale), 1) if box.outline else 0
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">'
        f'<rect x="{line / 2}" y="{line / 2}" width="{width - line}" height="{height - line}" '
        f'rx="{box.radius * scale}" fill="{box.fill or "none"}" stroke="{box.outline or "none"}" '
        f'stroke-width="{line}"/></svg>'
    )
    return Image.open(BytesIO(resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True)))
