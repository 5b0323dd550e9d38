"""What every report.html shares: one file, with its figures, its style and one script inside, and nothing to fetch."""

import base64
import hashlib
import struct
from collections.abc import Mapping
from importlib import resources
from typing import Any

import jinja2
from markupsafe import Markup

from ..display.style import COLUMN, DPI
from ..display.text import counted
from .html import table_html, text_html

_TEMPLATES = resources.files(__package__) / "templates"


def png_inches(png: bytes) -> tuple[float, float]:
    """Return a saved figure's width and height."""
    width, height = struct.unpack(">II", png[16:24])
    return width / DPI, height / DPI


def render_page(template: str, saved: Mapping[str, bytes], **values: Any) -> bytes:
    """Fill in a template that extends `base.html`. `saved` has the files of the figures."""

    def image(name: str) -> dict[str, Any]:
        width, height = png_inches(saved[f"figures/{name}.png"])
        return {
            "data": base64.b64encode(saved[f"figures/{name}.svg"]).decode(),
            "width": round(100 * width),
            "height": round(100 * height),
            "wide": width > COLUMN + 0.1,
        }

    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_read),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals["image"] = image
    environment.filters |= {
        "text": lambda text: Markup(text_html(text)),
        "table": lambda table: Markup(table_html(table)),
        "counted": counted,
    }
    script = _read("report.js")
    page = environment.get_template(template).render(
        style=Markup(_read("report.css")),
        script=Markup(script),
        # The browser runs only the script that has this hash.
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        **values,
    )
    return page.lstrip().encode()


def _read(name: str) -> str:
    return (_TEMPLATES / name).read_text("utf-8")
