"""A Word document in APA style."""

import io
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from html import escape
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Inches, Pt

from ..display.table import Table
from ..display.text import italic, runs
from .layout import GAP, fitted

# The text's width in twentieths of a point, and in characters of a table.
_TWIPS, _CHARACTERS = 9360, 100
# Characters that are kept back for capitals and indents.
_RESERVE = 4
_TALLEST_FIGURE = 7.2
# Longer tables may run on to another page.
_MOST_ROWS_TOGETHER = 36
_FORMATS = {"italic": "<w:i/>", "subscript": '<w:vertAlign w:val="subscript"/>', "": ""}
_RULE = '<w:{} w:val="single" w:sz="6" w:space="0" w:color="000000"/>'
# A spanner's rule is its paragraph's, so that a gap parts it from the next one's.
_SPANNER = f'<w:pBdr>{_RULE.format("bottom")}</w:pBdr><w:ind w:left="180"/><w:jc w:val="center"/>'
# Each style's size in points, bold, italic, space before and after, and whether it stays with what follows.
_STYLES = {
    "Normal": (12, False, False, 0, 0, False),
    "Body Text": (12, False, False, 0, 0, False),
    "Bibliography": (12, False, False, 0, 0, False),
    "Heading 1": (12, True, False, 12, 12, True),
    "Heading 2": (12, True, False, 6, 12, True),
    "Caption": (12, True, False, 18, 6, True),
    "Exhibit Title": (12, False, True, 0, 8, True),
    "Table Text": (10, False, False, 1.5, 1.5, False),
    "Exhibit Note": (10, False, False, 6, 18, False),
}


class WordFile:
    """A document that is written from the top down. `mark` goes at the head of every page."""

    def __init__(self, mark: str) -> None:
        self._document = document = docx.Document()
        self._set_styles()
        (section,) = document.sections
        section.left_margin = section.right_margin = Inches(1)
        head = section.header.paragraphs[0]
        head.alignment = WD_ALIGN_PARAGRAPH.RIGHT
        head.add_run(f"{mark}    " if mark else "").bold = True
        head._p.append(parse_xml(f'<w:fldSimple {nsdecls("w")} w:instr="PAGE">{_runs("1")}</w:fldSimple>'))
        about = document.core_properties
        about.title, about.author, about.comments = "Method and results", "", ""
        about.created = about.modified = datetime.now(UTC)

    def _set_styles(self) -> None:
        styles: Any = self._document.styles
        for name, (size, bold, slanted, before, after, keep) in _STYLES.items():
            style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
            # The template's theme fonts and colours would win over the ones that are named here.
            style.element._remove_rPr()
            style.font.name, style.font.size, style.font.bold, style.font.italic = (
                "Times New Roman",
                Pt(size),
                bold,
                slanted,
            )
            spacing = style.paragraph_format
            spacing.space_before, spacing.space_after, spacing.keep_with_next = Pt(before), Pt(after), keep
            spacing.line_spacing = 2 if name in ("Body Text", "Bibliography") else 1
        styles["Body Text"].paragraph_format.first_line_indent = Inches(0.5)
        hanging = styles["Bibliography"].paragraph_format
        hanging.left_indent, hanging.first_line_indent = Inches(0.5), Inches(-0.5)
        styles["Heading 1"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
        self._ids = {name: styles[name].style_id for name in _STYLES}

    def _add(self, xml: str) -> None:
        # python-docx takes seconds to fill tables cell by cell, so their XML is written directly.
        end = self._document.element.body[-1]
        for element in list(parse_xml(f"<w:body {nsdecls('w')}>{xml}</w:body>")):
            end.addprevious(element)

    def paragraph(self, text: str, style: str = "Body Text", new_page: bool = False) -> None:
        """Add a paragraph in one of the styles."""
        self._add(self._paragraph(text, style, "<w:pageBreakBefore/>" if new_page else ""))

    def _paragraph(self, text: str, style: str, properties: str = "") -> str:
        return f'<w:p><w:pPr><w:pStyle w:val="{self._ids[style]}"/>{properties}</w:pPr>{_runs(text)}</w:p>'

    def _caption(self, number: str, title: str, new_page: bool) -> None:
        self.paragraph(number, "Caption", new_page)
        self.paragraph(title, "Exhibit Title")

    def _note(self, note: str) -> None:
        self.paragraph(f"{italic('Note.')} {note}" if note else "", "Exhibit Note")

    def table(self, number: str, table: Table, new_page: bool = False) -> None:
        """Add a table, ruled only above, under its headings and below."""
        self._caption(number, table.title, new_page)
        between = self._paragraph("", "Table Text")
        self._add(between.join(self._table(*piece) for piece in fitted(table, _CHARACTERS - _RESERVE)))
        self._note(table.note)

    def figure(self, number: str, title: str, note: str, png: bytes, size: tuple[float, float]) -> None:
        """Add a figure on a page of its own, at its true size if that fits."""
        self._caption(number, title, new_page=True)
        scale = min(1, _TWIPS / 1440 / size[0], _TALLEST_FIGURE / size[1])
        picture = self._document.add_picture(io.BytesIO(png), width=Inches(size[0] * scale))
        picture._inline.docPr.set("descr", title)
        self._note(note)

    def _table(self, table: Table, widths: list[int]) -> str:
        # Capitals are wider and words are indented, and Word would break a heading in the middle.
        widths = [
            width + (sum(map(str.isupper, column.header)) + 1) // 2 + (0 if column.numeric else 1)
            for width, column in zip(widths, table.columns, strict=True)
        ]
        spare = (_CHARACTERS - sum(widths)) / len(widths)
        twips = [int(_TWIPS * (width + spare) / _CHARACTERS) for width in widths]
        grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in twips)
        margins = "".join(f'<w:{side} w:w="{20 * GAP}" w:type="dxa"/>' for side in ("left", "right"))
        return (
            f'<w:tbl><w:tblPr><w:tblW w:w="{sum(twips)}" w:type="dxa"/>'
            f"<w:tblBorders>{_RULE.format('top')}{_RULE.format('bottom')}</w:tblBorders>"
            f'<w:tblLayout w:type="fixed"/><w:tblCellMar>{margins}</w:tblCellMar></w:tblPr>'
            f"<w:tblGrid>{grid}</w:tblGrid>{''.join(self._rows(table, twips))}</w:tbl>"
        )

    def _rows(self, table: Table, twips: list[int]) -> Iterator[str]:
        sides = ["right" if column.numeric else "left" for column in table.columns]
        together = len(table.columns[0].cells) <= _MOST_ROWS_TOGETHER

        def row(cells: Iterable[tuple[str, int, str]], heading: bool = False, keep: bool = True) -> str:
            xml, start = "", 0
            for text, span, side in cells:
                spanner = heading and side == "center"
                placement = _SPANNER if spanner and text else _placement(side, start)
                properties = f'<w:tcW w:w="{sum(twips[start : start + span])}" w:type="dxa"/>'
                if span > 1:
                    properties += f'<w:gridSpan w:val="{span}"/>'
                if heading and not spanner:
                    properties += f"<w:tcBorders>{_RULE.format('bottom')}</w:tcBorders>"
                if heading:
                    properties += '<w:vAlign w:val="bottom"/>'
                if keep:
                    placement = f"<w:keepNext/>{placement}"
                xml += f"<w:tc><w:tcPr>{properties}</w:tcPr>{self._paragraph(text, 'Table Text', placement)}</w:tc>"
                start += span
            return f"<w:tr><w:trPr><w:cantSplit/>{'<w:tblHeader/>' if heading else ''}</w:trPr>{xml}</w:tr>"

        if spanners := table.spanners():
            yield row([(name, span, "center") for name, span in spanners], heading=True)
        yield row(
            [(each.header, 1, side) for each, side in zip(table.columns, sides, strict=True)], heading=True
        )
        for section, rows in table.parts():
            if section:
                yield row([(section, len(sides), "center")])
            for cells in rows:
                yield row([(cell, 1, side) for cell, side in zip(cells, sides, strict=True)], keep=together)

    @property
    def text(self) -> str:
        """The paragraphs so far."""
        return " ".join(paragraph.text for paragraph in self._document.paragraphs)

    def to_bytes(self) -> bytes:
        """Return the file's content."""
        content = io.BytesIO()
        self._document.save(content)
        return content.getvalue()


def _placement(side: str, column: int) -> str:
    """Indent words, which would otherwise touch the numbers to their left."""
    indent = '<w:ind w:left="180"/>' if side == "left" and column > 0 else ""
    return f'{indent}<w:jc w:val="{side}"/>'


def _runs(text: str) -> str:
    return "".join(
        f'<w:r><w:rPr>{_FORMATS[style]}</w:rPr><w:t xml:space="preserve">{escape(piece)}</w:t></w:r>'
        for piece, style in runs(text)
    )
