"""The columns of a data file: the one definition that the writer, the reader and the codebook share."""

from typing import Literal, NamedTuple

from ..tasks import TASKS

FORMAT_VERSION = 1
*_EARLIER_TASKS, _LAST_TASK = TASKS

# Spreadsheets run a cell that starts with one of these as a formula, so such text is stored behind a `'`.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")


class Column(NamedTuple):
    """A column's type and its line in the codebook."""

    kind: Literal["text", "integer", "number", "boolean"]
    description: str


COLUMNS = {
    "participant": Column("text", "The participant's ID."),
    "task": Column("text", f"{', '.join(_EARLIER_TASKS)} or {_LAST_TASK}."),
    "condition": Column("text", "The between-participants condition, where the task has one."),
    "trial": Column("integer", "The trial's place in the task, from 1, study trials included."),
    "phase": Column("text", "study or test."),
    "block": Column("integer", "The block or pass. In City W, test block k follows study block k."),
    "couplet": Column("text", "City W: the couplet that the two features come from."),
    "feature_1": Column(
        "text", "City W: the first feature of a description, or the given one of a question."
    ),
    "feature_2": Column(
        "text", "City W: the second feature of a description, or the asked one of a question."
    ),
    "congruent": Column("boolean", "City W: whether the two features agree with prior knowledge."),
    "observed": Column(
        "number", "City W test: the studied proportion of the asked feature, given the other."
    ),
    "item": Column("text", "The item shown: a letter a, b or c for each role."),
    "left": Column("text", "Animals test: the item on the left, with ? where an attribute is hidden."),
    "right": Column("text", "Animals test: the item on the right, with ? where an attribute is hidden."),
    "correct_response": Column("text", "left or right for the animals; A or B for the six types."),
    "response": Column(
        "text", "A rating from 0 to 100; left or right; the pile A or B; the category A or B."
    ),
    "rt": Column("number", "Seconds from the onset to the confirmed response."),
    "onset": Column("number", "Seconds from the start of the sitting to the flip that showed the trial."),
    "offset": Column("number", "Seconds from the start of the sitting to the flip that removed it."),
    "exposure": Column("number", "Seconds that a timed trial was meant to stay on the screen."),
    "last": Column("boolean", "True on the trial that completed the task."),
    "sitting": Column("integer", "1, and one more after each resumption."),
    "task_order": Column("integer", "This task's place among the participant's tasks, from 1."),
    "comprehension_errors": Column("integer", "Wrong answers in the comprehension check."),
    "assignment": Column("text", "For each role in order, the drawn attribute and the values of a, b and c."),
    "seed": Column("integer", "The seed that, with the settings, rebuilds the trials."),
    "pilot": Column("boolean", "True in a shortened trial run."),
    "simulated": Column("boolean", "True where a model, not a person, gave the responses."),
    "session": Column("text", "A random code that tells two sessions under one ID apart."),
    "design": Column("text", "A digest of the settings that decide this task's trials and timing."),
    "settings": Column("text", "A digest of all the settings that the session ran with."),
    "format": Column("integer", "The version of this file format."),
}


def protect(text: str) -> str:
    """Keep a spreadsheet from running users' text as a formula."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def unprotect(text: str) -> str:
    """Undo `protect`."""
    return text[1:] if text.startswith("'") and text[1:].startswith(_FORMULA_STARTS) else text
