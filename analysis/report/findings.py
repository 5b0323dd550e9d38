"""The Results section: sentences that carry the computed statistics, and claim no more than those show."""

from collections.abc import Iterator

from ..display.prose import Paragraph
from ..display.text import (
    listed,
    thousandths,
)
from ..tasks import ANALYSES
from ..tasks.view import EXCLUDED, TaskView


def findings(view: TaskView) -> list[Paragraph]:
    """Return one task's paragraphs."""
    return [*ANALYSES[view.task].findings(view), *_models(view)]


def _models(view: TaskView) -> Iterator[Paragraph]:
    if not view.verdict:
        return
    fits = view["group_fits"].sort_values("rmse", kind="stable").to_dict("records")
    errors = listed(f"{thousandths(row['rmse'])} ({view.name(row['model'])})" for row in fits)
    sentences = [
        view.verdict,
        f"The group fits had a root mean square error of {errors}.",
    ]
    if (view["participants"]["status"] == EXCLUDED).any():
        best = view.name(view["verdicts"]["best_with_everyone"].item())
        sentences.append(f"With the excluded participants put back, {best} ranked first.")
    for pattern, rows in view["patterns"].groupby("pattern", sort=False) if len(view["patterns"]) else ():
        name = ANALYSES[view.task].patterns[str(pattern)].phrase
        right = [view.name(source) for source in rows.loc[rows["result"] == "right", "source"]]
        if (rows["result"] == "shown").any():
            sentences.append(
                f"The participants showed {name}, and its size was predicted by {listed(right) or 'no model'}."
            )
        else:
            sentences.append(f"The data did not establish {name}.")
    tables = (
        f"{view.task}_{name}"
        for name in ("comparison", "fit_statistics", "absolute_fit", "patterns", "parameters")
    )
    yield Paragraph(" ".join(sentences), (*tables, f"comparison_{view.task}"))
