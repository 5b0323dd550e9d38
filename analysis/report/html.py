"""Text and tables as HTML, for the report and for notebooks. Everything is escaped here."""

from collections.abc import Iterable
from html import escape

from ..display.table import Column, Table
from ..display.text import runs

_TAGS = {"italic": "i", "subscript": "sub"}
_LONGEST_UNWRAPPED = 24
_NOTEBOOK_STYLE = (
    "<style>.cityw table{margin-left:0}.cityw td,.cityw th{text-align:right}.cityw .words{text-align:left}"
    ".cityw .spanner{text-align:center}.cityw .note{font-size:90%;max-width:50em}</style>"
)


def text_html(text: str) -> str:
    """Return escaped text with its italics and subscripts."""
    if text.isprintable():
        return escape(text)
    return "".join(
        f"<{_TAGS[style]}>{escape(piece)}</{_TAGS[style]}>" if style else escape(piece)
        for piece, style in runs(text)
    )


def table_html(table: Table) -> str:
    """Return the `table` element, without the title and the note."""
    table = table._replace(columns=list(map(_pastable, table.columns))).rewritten(text_html)
    kinds = list(map(_kind, table.columns))
    lines = ["<table><thead>"]
    if spanners := table.spanners():
        spans = (
            f'<th colspan="{count}" class="spanner"><span>{name}</span></th>'
            if name
            else f'<td colspan="{count}"></td>'
            for name, count in spanners
        )
        lines.append(f"<tr>{''.join(spans)}</tr>")
    headers = (
        f'<th scope="col"{kind}>{column.header}</th>'
        for column, kind in zip(table.columns, kinds, strict=True)
    )
    lines.append(f"<tr>{''.join(headers)}</tr></thead>")
    for heading, rows in table.parts():
        lines.append("<tbody>")
        if heading:
            lines.append(
                f'<tr class="section"><th scope="rowgroup" colspan="{len(kinds)}" class="words">{heading}</th></tr>'
            )
        for row in rows:
            lines.append(
                f"<tr>{''.join(f'<td{kind}>{cell}</td>' for cell, kind in zip(row, kinds, strict=True))}</tr>"
            )
        lines.append("</tbody>")
    return "\n".join([*lines, "</table>"])


def _pastable(column: Column) -> Column:
    """A spreadsheet takes a number with a real minus sign for text."""
    return (
        column._replace(cells=[cell.replace("−", "-") for cell in column.cells]) if column.numeric else column
    )


def _kind(column: Column) -> str:
    """Words are set to the left, and only long ones may wrap."""
    if column.numeric:
        return ""
    return (
        ' class="words long"'
        if max(map(len, column.cells), default=0) > _LONGEST_UNWRAPPED
        else ' class="words"'
    )


def notebook_html(blocks: Iterable[Table | str]) -> str:
    """Return paragraphs and tables in a notebook's own style."""
    parts = [
        f"<p>{text_html(block)}</p>"
        if isinstance(block, str)
        else f'<p><b>{text_html(block.title)}</b></p>{table_html(block)}<p class="note">{text_html(block.note)}</p>'
        for block in blocks
    ]
    # Notebooks would otherwise read two dollars in users' text as mathematics.
    return f'{_NOTEBOOK_STYLE}<div class="cityw tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
