"""The manuscript folder: the method and results in Word, and the same tables in LaTeX."""

from collections.abc import Iterable, Mapping

from ..display.prose import Paragraph
from ..display.table import Table
from ..display.text import listed
from .contents import Contents
from .findings import findings
from .gallery import pictures
from .latex import document_latex, table_latex
from .methods import methods
from .output_folder import WORD_FILE
from .references import references
from .template import png_inches
from .word import WordFile


def manuscript_files(contents: Contents, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return the folder's files by name, given the saved figures."""
    sections = {
        "Method": {heading: [paragraph] for heading, paragraph in methods(contents).items()},
        "Results": {view.title: findings(view) for view in contents.views},
    }
    if contents.across_tasks:
        text = (
            "Finally, we set side by side the qualitative patterns that each model did and did not predict."
        )
        sections["Results"]["Across tasks"] = [Paragraph(text, tuple(contents.across_tasks))]
    mentioned = [
        name for part in sections.values() for each in part.values() for one in each for name in one.about
    ]
    found = contents.quality | contents.across_tasks
    for view in contents.views:
        found |= contents.tables(
            view, "materials", "opening", "published", "results", "between people", "models"
        )
    # APA style numbers tables in the order in which the text mentions them.
    tables = {name: found[name] for name in [*mentioned, *found] if name in found}

    latex = {f"tables/{name}.tex": table_latex(table, name) for name, table in tables.items()}
    latex["tables.tex"] = document_latex(latex)
    written = {f"manuscript/{name}": text.encode() for name, text in latex.items()}
    return {WORD_FILE: _word(contents, sections, tables, files)} | written


def _word(
    contents: Contents,
    sections: Mapping[str, Mapping[str, list[Paragraph]]],
    tables: Mapping[str, Table],
    files: Mapping[str, bytes],
) -> bytes:
    figures = {
        each.name: (view, each)
        for view, each in pictures(contents.views)
        if each.section in ("results", "between people", "models")
    }
    numbers = {"Table": _numbered(tables), "Figure": _numbered(figures)}
    word = WordFile(f"{', '.join(contents.labels)} data".upper() if contents.labels else "")
    for warning in contents.warnings:
        word.paragraph(warning, "Exhibit Note")
    for section, parts in sections.items():
        word.paragraph(section, "Heading 1")
        for heading, paragraphs in parts.items():
            word.paragraph(heading, "Heading 2")
            for paragraph in paragraphs:
                word.paragraph(paragraph.text + _pointers(paragraph, numbers))
    # Tables and figures cite works too.
    exhibits = [picture.note for _, picture in figures.values()]
    for table in tables.values():
        exhibits += [table.title, table.note, *(f"{each.spanner} {each.header}" for each in table.columns)]
    if cited := references(" ".join([word.text, *exhibits])):
        word.paragraph("References", "Heading 1", new_page=True)
        for entry in cited:
            word.paragraph(entry, "Bibliography")
    for name, number in numbers["Table"].items():
        word.table(f"Table {number}", tables[name], new_page=number == 1)
    for name, (view, picture) in figures.items():
        png = files[f"figures/{name}.png"]
        word.figure(
            f"Figure {numbers['Figure'][name]}",
            view.titled(picture.title),
            picture.note,
            png,
            png_inches(png),
        )
    return word.to_bytes()


def _numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: n for n, name in enumerate(names, 1)}


def _pointers(paragraph: Paragraph, numbers: Mapping[str, Mapping[str, int]]) -> str:
    found = {
        kind: sorted(known[name] for name in paragraph.about if name in known)
        for kind, known in numbers.items()
    }
    named = [f"{kind + 's' if each[1:] else kind} {listed(each)}" for kind, each in found.items() if each]
    return (
        f" See {(', and ' if any(each[1:] for each in found.values()) else ' and ').join(named)}."
        if named
        else ""
    )
