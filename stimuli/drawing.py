"""The pictures of the animals, put together from the vector parts in `parts/`.

A hidden attribute is never drawn: a grey mask with a question mark takes its place. No part's position or
colour depends on another attribute, so nothing of a hidden value can reach the picture.
"""

from functools import cache, lru_cache
from importlib.resources import files
from io import BytesIO
from math import ceil, floor
from string import Template

import resvg_py
from PIL import Image

from .assignment import ATTRIBUTES, Look
from .errors import CitywError

ASPECT: float = 4 / 3

# The binary tasks use the first two values of the animal's own attributes, so those differ most.
VALUE_NAMES: dict[str, tuple[str, str, str]] = {
    "head": ("antlers", "mane", "beak"),
    "body": ("round", "slim", "humped"),
    "texture": ("stripes", "spots", "scales"),
    "tail": ("bushy", "curly", "fin"),
    "legs": ("stout", "bird", "webbed"),
    "habitat": ("forest", "desert", "snow"),
    "time": ("noon", "sunset", "night"),
}

# The parts' own coordinates, and the box (left, top, right, bottom) that each attribute keeps within.
_CANVAS_WIDTH, _CANVAS_HEIGHT = 800, 600
_BOXES = {
    "head": (450, 14, 780, 392),
    "body": (210, 160, 560, 442),
    "tail": (40, 126, 290, 390),
    "legs": (214, 322, 552, 580),
    "habitat": (0, 300, 800, 600),
    "time": (0, 0, 800, 420),
}
_BACK_TO_FRONT = ("tail", "legs", "body", "head")

# Where the texture shows when the body is hidden: a rectangle, unlike any of the bodies.
_SWATCH = '<rect x="324" y="240" width="140" height="148" rx="8"/>'


def draw(look: Look, height: int) -> Image.Image:
    """Return one animal in its scene as an opaque RGB picture, `height` pixels high."""
    if len(look) != len(ATTRIBUTES) or any(value not in (0, 1, 2, None) for value in look):
        raise CitywError(f"a look has 0, 1, 2 or None for each of {', '.join(ATTRIBUTES)}, not {look}")
    if height < 1:
        raise CitywError(f"a picture must be at least 1 pixel high, not {height}")
    picture = Image.new("RGB", (_width(height), height))
    for attribute, shapes in _layers(look):
        layer, corner = _render(shapes, _BOXES[attribute], height)
        picture.paste(layer, corner, layer)
    return picture


def _width(height: int) -> int:
    return round(height * ASPECT)


def _layers(look: Look) -> list[tuple[str, str]]:
    """Return each layer's attribute and SVG shapes, from back to front."""
    values = dict(zip(ATTRIBUTES, look, strict=True))
    parts = {
        attribute: _part(f"{attribute}-{'hidden' if value is None else VALUE_NAMES[attribute][value]}")
        for attribute, value in values.items()
    }
    scenery = [(attribute, parts[attribute]) for attribute in ("time", "habitat")]
    # A pale edge behind the whole animal keeps its dark outline readable against night or a mask.
    halo = [(attribute, f'<g id="halo">{parts[attribute]}</g>') for attribute in _BACK_TO_FRONT]
    body, texture = parts["body"], parts["texture"]
    if values["body"] is None:
        parts["body"] = body + _fill(_SWATCH, texture)
    elif values["texture"] is None:
        # A rim of plain fur shows the body's shape around the mask.
        parts["body"] = _fill(body, f'{texture}<g class="rim">{body}</g>')
    else:
        parts["body"] = _fill(body, f'{texture}<g class="shadow" transform="translate(0 -10)">{body}</g>')
    animal = [(attribute, f'<g id="animal">{parts[attribute]}</g>') for attribute in _BACK_TO_FRONT]
    return scenery + halo + animal


def _fill(shape: str, filling: str) -> str:
    """Return an outlined shape of fur, with the filling cut to fit it."""
    return (
        f'<clipPath id="cut">{shape}</clipPath><g class="coat">{shape}</g>'
        f'<g clip-path="url(#cut)">{filling}</g><g class="line">{shape}</g>'
    )


# All pictures of one height are made from the same 52 layers, and pasting is far quicker than rendering.
@lru_cache(maxsize=64)
def _render(shapes: str, box: tuple[int, int, int, int], height: int) -> tuple[Image.Image, tuple[int, int]]:
    """Return the pixels inside a box, and where their top left corner goes."""
    x_scale, y_scale = _width(height) / _CANVAS_WIDTH, height / _CANVAS_HEIGHT
    # Whole pixels, so that the layers line up exactly.
    left, top = floor(box[0] * x_scale), floor(box[1] * y_scale)
    across, down = ceil(box[2] * x_scale) - left, ceil(box[3] * y_scale) - top
    view = f"{left / x_scale} {top / y_scale} {across / x_scale} {down / y_scale}"
    svg = Template(_source("layer")).substitute(width=across, height=down, view=view, shapes=shapes)
    png = resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True)
    return Image.open(BytesIO(png)).convert("RGBA"), (left, top)


def _part(name: str) -> str:
    """Return a part's shapes, without the `svg` element around them."""
    return _source(name).partition(">")[2].rpartition("</svg>")[0]


@cache
def _source(name: str) -> str:
    return (files(__package__) / "parts" / f"{name}.svg").read_text(encoding="utf-8")
