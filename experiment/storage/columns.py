"""The columns of a data file: the one definition that the writer, the reader and the codebook share."""

from typing import Literal, NamedTuple

from ..tasks import FORMAT_1_TASKS, TASKS

# The newest that can be read. A session is written in the oldest that can hold it: see `format_needed`.
FORMAT_VERSION = 2
*_EARLIER_TASKS, _LAST_TASK = TASKS

# Spreadsheets run a cell that starts with one of these as a formula, so such text is stored behind a `'`.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")


class Variable(NamedTuple):
    """A column's type and its line in the codebook."""

    kind: Literal["text", "integer", "number", "boolean"]
    description: str


COLUMNS = {
    "participant": Variable("text", "The participant's ID."),
    "task": Variable("text", f"{', '.join(_EARLIER_TASKS)} or {_LAST_TASK}."),
    "condition": Variable(
        "text", "The condition, where the task has one. In classification, the trial's problem."
    ),
    "group": Variable("text", "The between-participants group, where the study has groups."),
    "trial": Variable("integer", "The trial's place in the task, from 1, study trials included."),
    "phase": Variable("text", "study or test."),
    "block": Variable("integer", "The block or pass. In City W, test block k follows study block k."),
    "couplet": Variable("text", "City W: the couplet that the two features come from."),
    "feature_1": Variable(
        "text", "City W: the first feature of a description, or the given one of a question."
    ),
    "feature_2": Variable(
        "text", "City W: the second feature of a description, or the asked one of a question."
    ),
    "congruent": Variable("boolean", "City W: whether the two features agree with prior knowledge."),
    "observed": Variable(
        "number", "City W test: the studied proportion of the asked feature, given the other."
    ),
    "item": Variable(
        "text", "The item shown: a letter or digit for each attribute, or ? where it is hidden."
    ),
    "left": Variable("text", "Animals test: the item on the left, with ? where an attribute is hidden."),
    "right": Variable("text", "Animals test: the item on the right, with ? where an attribute is hidden."),
    "correct_response": Variable("text", "left or right for the animals; in classification, the category."),
    "response": Variable("text", "A rating from 0 to 100; left or right; the pile A or B; the category."),
    "rt": Variable("number", "Seconds from the onset to the confirmed response."),
    "onset": Variable("number", "Seconds from the start of the sitting to the flip that showed the trial."),
    "offset": Variable("number", "Seconds from the start of the sitting to the flip that removed it."),
    "exposure": Variable("number", "Seconds that a timed trial was meant to stay on the screen."),
    "last": Variable("boolean", "True on the trial that completed the task."),
    "sitting": Variable("integer", "1, and one more after each resumption."),
    "task_order": Variable("integer", "This task's place among the participant's tasks, from 1."),
    "comprehension_errors": Variable("integer", "Wrong answers in the comprehension check."),
    "assignment": Variable(
        "text", "For each role in order, the drawn attribute and the values of a, b and c."
    ),
    "seed": Variable("integer", "The seed that, with the settings, rebuilds the trials."),
    "pilot": Variable("boolean", "True in a shortened trial run."),
    "simulated": Variable("boolean", "True where a model, not a person, gave the responses."),
    "session": Variable("text", "A random code that tells two sessions under one ID apart."),
    "design": Variable("text", "A digest of the settings that decide this task's trials and timing."),
    "settings": Variable("text", "A digest of all the settings that the session ran with."),
    "format": Variable("integer", "The version of this file format."),
}


def format_needed(task: str, has_group: bool) -> int:
    """Return a session's format. A reader of format 1 would pool groups, and knows only four tasks."""
    return 1 if task in FORMAT_1_TASKS and not has_group else 2


def protect(text: str) -> str:
    """Keep a spreadsheet from running users' text as a formula."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def unprotect(text: str) -> str:
    """Undo `protect`."""
    return text[1:] if text.startswith("'") and text[1:].startswith(_FORMULA_STARTS) else text
