"""The questions that a study asks before or after its tasks."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from .sections import Section, Words

MOST_OPTIONS = 7
LONGEST_ANSWER = 200

When = Literal["before", "after"]


class Question(Section):
    """A number, a choice or a line of text."""

    ask: Words = Field(min_length=1)
    kind: Literal["number", "choice", "text"]
    when: When = "after"
    options: tuple[Words, ...] | None = None
    minimum: int | float | None = None
    maximum: int | float | None = None

    @model_validator(mode="after")
    def _can_be_answered(self) -> Self:
        options = self.options or ()
        if self.kind == "choice" and not (
            2 <= len(set(options)) == len(options) <= MOST_OPTIONS and all(options)
        ):
            raise ValueError(f"a choice needs 2 to {MOST_OPTIONS} different options")
        if self.kind != "choice" and options:
            raise ValueError('only kind = "choice" has options')
        if self.kind != "number" and (self.minimum, self.maximum) != (None, None):
            raise ValueError('only kind = "number" has a minimum and a maximum')
        if (self.minimum is None) != (self.maximum is None):
            raise ValueError("give both a minimum and a maximum, or neither")
        if self.minimum is not None and self.maximum is not None and not self.minimum < self.maximum:
            raise ValueError("the minimum must be below the maximum")
        return self

    @model_serializer(mode="wrap")
    def _only_what_applies(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        # TOML cannot write None.
        return {name: value for name, value in dump(self).items() if value is not None}

    def allows(self, number: float) -> bool:
        """Say whether a number is in the range."""
        return self.minimum is None or self.maximum is None or self.minimum <= number <= self.maximum


def _named_as_columns(questions: dict[str, Question]) -> dict[str, Question]:
    for name in questions:
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,31}", name):
            raise ValueError(f"{name!r} will name a column: use up to 32 letters a to z, digits and _")
    return questions


Questions = Annotated[dict[str, Question], AfterValidator(_named_as_columns)]

USUAL_QUESTIONS = {
    "age": {
        "ask": "How old are you, in years?",
        "kind": "number",
        "when": "before",
        "minimum": 16,
        "maximum": 110,
    },
    "gender": {
        "ask": "What is your gender?",
        "kind": "choice",
        "when": "before",
        "options": ["Female", "Male", "Non-binary", "Another gender"],
    },
    # Asked any earlier, this would make people look for one.
    "pattern": {"ask": "Did you notice a pattern? If so, what was it?", "kind": "text", "when": "after"},
}
