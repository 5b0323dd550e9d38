"""Classification of a lab's own items, with feedback, and then a transfer test."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, ValidationInfo, model_validator

from ...stimuli.assignment import ATTRIBUTES
from ...stimuli.errors import choose
from ...stimuli.problems import FIVE_FOUR_NAME, FIVE_FOUR_ROWS, Item, Problem, by_problem
from ...stimuli.trial import CLASSIFY, LETTERS
from ..sections import Exposure, Seconds, Section, Words, folder_of, some_of
from .items_file import checked_items, read_items, with_checksum
from .learning import WITHIN, LearningTask, LearningWording

_MOST_TRIALS = 20_000


@lru_cache(maxsize=16)
def _problems(items: str | tuple[Item, ...]) -> dict[str, Problem]:
    return by_problem(FIVE_FOUR_ROWS if isinstance(items, str) else items)


@lru_cache(maxsize=16)
def _checked(items: str | tuple[Item, ...]) -> str | tuple[Item, ...]:
    return items if isinstance(items, str) else checked_items(enumerate(items, 1), "the list")


class ClassifySettings(Section):
    """Classification of your own items, or of Medin & Schaffer's (1978) 5-4 structure."""

    # A file's rows take the place of its name, so the sidecars and digests hold the design and no path.
    items: Annotated[str | tuple[Item, ...], AfterValidator(_checked)] = Field(
        FIVE_FOUR_NAME,
        description=f'An items file in the study folder, such as "items.csv", or "{FIVE_FOUR_NAME}".',
    )
    conditions: tuple[str, ...] = Field((), description="The problems to run. [] is all of them.")
    within: bool = Field(False, description=WITHIN)
    attributes: Annotated[tuple[str, ...], some_of(ATTRIBUTES, "attribute")] = Field(
        ("head", "texture", "tail", "legs", "body", "habitat", "time"),
        description="What varies in drawn animals. Items with four attributes use the first four.",
    )
    passes: int = Field(16, ge=1, le=200, description="The most passes through the training items.")
    criterion: int = Field(
        0, ge=0, le=200, description="Perfect passes in a row that end training; 0 for none."
    )
    test_passes: int = Field(1, ge=0, le=200, description="Passes through the test, which has no feedback.")
    test_training_items: bool = Field(False, description="true puts the training items in the test too.")
    feedback: Exposure = Field(1.0, description="Seconds that the feedback stays on the screen.")
    gap: Seconds = Field(0.25, description="Seconds of blank screen between trials.")

    @classmethod
    def with_files_read(cls, table: Mapping[str, Any], folder: Path) -> Mapping[str, Any]:
        items = table.get("items")
        if not isinstance(items, str | Path) or items == FIVE_FOUR_NAME:
            return table
        return {**table, "items": tuple(with_checksum(row, folder) for row in read_items(folder / items))}

    @model_validator(mode="before")
    @classmethod
    def _read_file(cls, table: Any, info: ValidationInfo) -> Any:
        return cls.with_files_read(table, folder_of(info)) if isinstance(table, Mapping) else table

    @model_validator(mode="after")
    def _can_be_run(self) -> Self:
        known = _problems(self.items)
        names = [choose("problem", name, known) for name in self.conditions or known]
        if len(set(names)) < len(names):
            raise ValueError("conditions lists a name twice")
        for name in names:
            self._check(name, known[name])
        return self

    def _check(self, name: str, problem: Problem) -> None:
        if self.criterion and problem.uncertain:
            raise ValueError(
                f"{min(problem.uncertain)} has more than one category in {name}, so a perfect pass would be "
                "luck: set criterion = 0"
            )
        tested = len(problem.test(self.test_training_items))
        if self.passes * len(problem.training) + self.test_passes * tested > _MOST_TRIALS:
            raise ValueError(
                f"{name} would have more than the limit of {_MOST_TRIALS:,} trials: lower passes"
            )
        too_many = len(problem.values) > len(self.attributes) or max(map(len, problem.values)) > len(LETTERS)
        if problem.is_drawn and too_many:
            raise ValueError(
                f"the animals have {len(self.attributes)} attributes of up to {len(LETTERS)} values, too few for "
                f"{name}: give its items pictures or words"
            )


class ClassifyWording(LearningWording):
    """Classification. {label} is a category's name in the items file."""

    instructions: Words = (
        "Learning categories\n\n"
        "You will see examples, one at a time. Choose the category of each: press the key that is shown "
        "under your answer, or click the answer.\n\n"
        "At first you will have to guess. After each answer you will see the right one, so you can learn."
    )
    check: Words = "How can you find out which category an example belongs to?"
    check_options: tuple[Words, ...] = (
        "From the order of the examples",
        "From the feedback after each answer",
        "There is no way to find out",
    )
    check_answer: int = 2
    study: Words = (
        "Round {block} of at most {blocks}\n\nPress the key under your answer, or click the answer."
    )
    test: Words = (
        "Without feedback\n\n"
        "Go on choosing categories, but now you will not see the right answer. Some examples may be new. "
        "If you are not sure, give your best guess."
    )
    question: Words = "Which category is this?"
    category: Words = "{label}"
    correct: Words = "Correct. The answer is {label}."
    wrong: Words = "Wrong. The answer is {label}."


class ClassifyTask(LearningTask):
    """People learn the items' categories from feedback, and then classify items without it."""

    name = CLASSIFY
    title = "Classification"
    settings_type = ClassifySettings
    wording_type = ClassifyWording
    pilot_limits = {**LearningTask.pilot_limits, "passes": 2, "test_passes": 1}

    def problems(self, settings: ClassifySettings) -> dict[str, Problem]:
        return _problems(settings.items)

    def tests(self, problem: Problem, settings: ClassifySettings) -> list[list[Item]]:
        return [problem.test(settings.test_training_items)] * settings.test_passes
