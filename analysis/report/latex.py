"""Tables in LaTeX. They need only the array, booktabs and longtable packages."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import accumulate

from ..display.table import Table
from ..display.text import plain, runs
from .layout import fitted, total_width

# Characters on a line of 6.5 inches in \small, and the width of one.
_WIDTH, _EM = 92, 0.47
_LONGEST_FLOAT = 42
_SYMBOLS = {
    **{letter: f"\\{letter}" for letter in "&%$#_{}"},
    # After a row's \\, these would be read as its options.
    **{letter: f"{{{letter}}}" for letter in "[*"},
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}",
    "<": "$<$", ">": "$>$", '"': r"\texttt{\char34}", "`": r"\`{}", "−": "$-$", "–": "--", "—": "---",
    "×": r"$\times$", "′": "$'$", "²": "$^2$", "Δ": r"$\Delta$", "ε": r"$\varepsilon$", "η": r"$\eta$",
    "β": r"$\beta$", "τ": r"$\tau$", "θ": r"$\theta$", "φ": r"$\varphi$", "γ": r"$\gamma$",
    "λ": r"$\lambda$", "ω": r"$\omega$",
    "‘": "`", "’": "'", "“": "``", "”": "''", "†": r"\dag{}", "‡": r"\ddag{}", "…": r"\dots{}",
}  # fmt: skip
_COMMANDS = {"italic": "textit", "subscript": "textsubscript"}
# Accents and letters that pdfLaTeX knows in any font encoding.
_ACCENTS, _LETTERS = (
    set("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"),
    "ßæÆøØœŒłŁ¡¿£",
)
_ANY_LETTER = r"\ifdefined\Umathchar"
_DOCUMENT = r"""\documentclass[11pt]{article}
\usepackage[margin=1in]{geometry}
\usepackage{array,booktabs,longtable}
\begin{document}
%s
\end{document}
"""


def escape(text: str) -> str:
    """Return text that LaTeX prints as it stands."""
    return "".join(
        f"\\{_COMMANDS[style]}{{{_spelled(piece)}}}" if style else _spelled(piece)
        for piece, style in runs(text)
    )


def _spelled(text: str) -> str:
    # Braces keep two hyphens from becoming a dash.
    return "{}".join("".join(map(_letter, part)) for part in re.split("(?<=-)(?=-)", text))


def _letter(letter: str) -> str:
    if letter in _SYMBOLS or letter.isascii():
        return _SYMBOLS.get(letter, letter)
    parts = unicodedata.normalize("NFD", letter)
    if letter in _LETTERS or (letter <= "ž" and parts[0].isascii() and set(parts[1:]) <= _ACCENTS):
        return letter
    # XeLaTeX and LuaLaTeX take any letter. pdfLaTeX would stop, so it gets the code point.
    return rf"{_ANY_LETTER} {letter}\else(U+{ord(letter):04X})\allowbreak\fi{{}}"


def table_latex(table: Table, name: str) -> str:
    """Return a float, or a longtable where that would not fit a page."""
    caption = rf"\caption{{{escape(table.title)}}}\label{{tab:{name}}}"
    note = (
        rf"\par\smallskip\noindent\parbox{{\linewidth}}{{\footnotesize\textit{{Note.}} {escape(table.note)}}}"
    )
    pieces, small = fitted(table, _WIDTH), r"\small\setlength{\tabcolsep}{4.5pt}"
    is_long = len(pieces) * (len(table.columns[0].cells) + len(set(table.sections)) + 3) > _LONGEST_FLOAT
    if is_long:
        lines = [r"\begingroup", small + r"\setlength{\LTleft}{0pt}\setlength{\LTright}{0pt}"]
    else:
        lines = [r"\begin{table}[htbp]", caption, r"\smallskip\centering", small]
    for n, (piece, widths) in enumerate(pieces):
        head = list(_head(piece, widths))
        columns = r"@{\extracolsep{\fill}}" + "".join(_alignments(piece, widths))
        if is_long:
            lines += [
                rf"\begin{{longtable}}{{{columns}}}",
                "" if n else caption + r"\\",
                *head,
                r"\endfirsthead",
            ]
            lines += [*head, r"\endhead", r"\bottomrule", r"\endfoot", *_body(piece), r"\end{longtable}"]
        else:
            lines += [r"\par\medskip" if n else "", rf"\begin{{tabular*}}{{\linewidth}}{{{columns}}}"]
            lines += [*head, *_body(piece), r"\bottomrule", r"\end{tabular*}"]
    lines += [note if table.note else "", r"\endgroup" if is_long else r"\end{table}"]
    return "\n".join(filter(None, lines)) + "\n"


def document_latex(paths: Iterable[str]) -> str:
    """Return a document that shows each table on a page."""
    return _DOCUMENT % "\n".join(rf"\input{{{path}}}\clearpage" for path in paths)


def _alignments(table: Table, widths: list[int]) -> Iterator[str]:
    for column, width in zip(table.columns, widths, strict=True):
        wraps = any(len(plain(cell)) > width or _ANY_LETTER in escape(cell) for cell in column.cells)
        yield (
            "r"
            if column.numeric
            else rf">{{\raggedright\arraybackslash}}p{{{width * _EM:.1f}em}}"
            if wraps
            else "l"
        )


def _stacked(text: str, width: int, side: str) -> str:
    """Break a heading that is wider than its columns."""
    lines = [""]
    for word in text.split(" "):
        if lines[-1] and len(plain(f"{lines[-1]} {word}")) > width:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".lstrip(" ")
    stack = r"\\".join(map(escape, lines))
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{stack}\end{{tabular}}" if lines[1:] else stack


def _head(table: Table, widths: list[int]) -> Iterator[str]:
    yield r"\toprule"
    if spanners := table.spanners():
        spans = [
            (name, end - count, end)
            for (name, count), end in zip(spanners, accumulate(n for _, n in spanners), strict=True)
        ]
        yield _row(
            rf"\multicolumn{{{end - start}}}{{c}}{{{_stacked(name, total_width(widths[start:end]), 'c')}}}"
            for name, start, end in spans
        )
        yield "".join(rf"\cmidrule(lr){{{start + 1}-{end}}}" for name, start, end in spans if name)
    yield _row(
        _stacked(column.header, width, "r" if column.numeric else "l")
        for column, width in zip(table.columns, widths, strict=True)
    )
    yield r"\midrule"


def _body(table: Table) -> Iterator[str]:
    for n, (heading, rows) in enumerate(table.parts()):
        if heading:
            cell = rf"\multicolumn{{{len(table.columns)}}}{{@{{}}l}}{{\textit{{{escape(heading)}}}}}"
            yield rf"\addlinespace{cell} \\*" if n else rf"{cell} \\*"
        yield from (_row(map(escape, row)) for row in rows)


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"
