"""report.html: one file, with no scripts and nothing to fetch."""

import base64
import struct
from collections.abc import Mapping
from importlib import resources
from typing import Any

import jinja2
from markupsafe import Markup

from ..display.style import COLUMN, DPI
from ..display.text import counted
from . import quality_tables
from .contents import Contents
from .findings import findings
from .gallery import pictures
from .group_findings import between_people
from .html import table_html, text_html
from .methods import methods


def png_inches(png: bytes) -> tuple[float, float]:
    """Return a saved figure's width and height."""
    width, height = struct.unpack(">II", png[16:24])
    return width / DPI, height / DPI


def report_page(contents: Contents, files: Mapping[str, bytes]) -> bytes:
    """Return the report, given the saved tables and figures."""
    analysis, gallery = contents.analysis, list(pictures(contents.views))

    def image(name: str) -> dict[str, Any]:
        width, height = png_inches(files[f"figures/{name}.png"])
        data = base64.b64encode(files[f"figures/{name}.svg"]).decode()
        return {
            "data": data,
            "width": round(100 * width),
            "height": round(100 * height),
            "wide": width > COLUMN + 0.1,
        }

    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "text": lambda text: Markup(text_html(text)),
        "table": lambda table: Markup(table_html(table)),
        "counted": counted,
    }
    templates = resources.files(__package__) / "templates"
    page = environment.from_string((templates / "report.html").read_text("utf-8")).render(
        style=Markup((templates / "report.css").read_text("utf-8")),
        contents=contents,
        views=contents.views,
        fitted=[view for view in contents.views if view.verdict],
        pictures=lambda view, section: [
            (owner, each) for owner, each in gallery if owner.task == view.task and each.section == section
        ],
        image=image,
        findings=findings,
        between_people=between_people,
        methods=methods(contents),
        session_timing=quality_tables.session_timing(analysis),
        versions=quality_tables.versions(analysis),
        seed=analysis.seed,
        files=quality_tables.file_names(analysis.files),
    )
    return page.lstrip().encode()
