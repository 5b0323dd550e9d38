"""What every table of the settings file is made of.

An upgrade must not change a running study. So a new setting's default is what cityw did without it, and
no default changes, but for the texts in `reworded`. A better value for new studies is marked `Recommended`.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationInfo,
    create_model,
    field_validator,
    model_validator,
)

from ..stimuli.errors import choose

KEY_PLACEHOLDERS = ("next", "left", "right", "agree", "decline")
_PLACEHOLDER = re.compile(r"\{(\w*)\}")


def _distinct(values: tuple[str, ...]) -> tuple[str, ...]:
    if len(set(values)) < len(values):
        raise ValueError("lists a name twice")
    return values


def some_of(known: tuple[str, ...], kind: str = "condition") -> AfterValidator:
    """Return the check of a list of names."""
    return AfterValidator(lambda names: _distinct(tuple(choose(kind, name, known) for name in names)))


Seconds = Annotated[float, Field(ge=0, le=60)]
Exposure = Annotated[float, Field(ge=0.01, le=60)]
_BodyPart = Annotated[str, StringConstraints(to_lower=True, pattern=r"(?i)^(head|body|texture|tail|legs)$")]
BodyParts = Annotated[tuple[_BodyPart, ...], AfterValidator(_distinct)]
Words = Annotated[str, AfterValidator(lambda text: text.replace("\r\n", "\n").replace("\t", " ").strip())]


@dataclass(frozen=True)
class Recommended:
    """What `init` writes in place of a default, as in `gap: Annotated[Seconds, Recommended(0.5)] = 0`."""

    value: object


def _holds_switch(value: Any) -> bool:
    if isinstance(value, dict | list | tuple):
        return any(map(_holds_switch, value.values() if isinstance(value, dict) else value))
    return isinstance(value, bool)


class Section(BaseModel):
    """A table of the settings file. Each description becomes a comment in that file."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @field_validator("*", mode="before")
    @classmethod
    def _switch_is_no_number(cls, value: Any, info: ValidationInfo) -> Any:
        # Pydantic would read `exposure = true` as one second.
        kind = cls.model_fields[str(info.field_name)].annotation
        is_checked_later = info.field_name == "groups" or (
            isinstance(kind, type) and issubclass(kind, bool | Section)
        )
        if _holds_switch(value) and not is_checked_later:
            raise ValueError("cannot be true or false")
        return value

    @classmethod
    def with_files_read(cls, table: Mapping[str, Any], folder: Path) -> Mapping[str, Any]:
        """Return a typed table with the contents of the files that it names, so that no path is kept."""
        return table

    @classmethod
    def recommendations(cls) -> dict[str, Any]:
        """Return the `Recommended` values of this table and of those inside it."""
        values: dict[str, Any] = {}
        for name, field in cls.model_fields.items():
            if isinstance(field.annotation, type) and issubclass(field.annotation, Section):
                values[name] = field.annotation.recommendations()
            for mark in field.metadata:
                if isinstance(mark, Recommended):
                    values[name] = mark.value
        return values


def folder_of(info: ValidationInfo) -> Path:
    """Return the folder of the settings file that is being read, or else the current one."""
    return Path((info.context or {}).get("folder", ""))


def section_of(tables: Mapping[str, type[Section]]) -> type[Section]:
    """Return a section that holds these tables, each under its name."""
    fields: dict[str, Any] = {name: (table, Field(default_factory=table)) for name, table in tables.items()}
    return create_model("Tables", __base__=Section, **fields)


def fill(text: str, **values: object) -> str:
    """Put values into their placeholders, and leave every other brace alone."""
    return _PLACEHOLDER.sub(lambda match: str(values.get(match[1], match[0])), text)


class Texts(Section):
    """A table of texts. Each may use the key names, and the placeholders of its default."""

    @model_validator(mode="after")
    def _placeholders_are_known(self) -> Self:
        for name in self.model_fields_set:
            text, default = getattr(self, name), type(self).model_fields[name].default
            if isinstance(text, str):
                known = [*_PLACEHOLDER.findall(default), *KEY_PLACEHOLDERS]
                if unknown := set(_PLACEHOLDER.findall(text)).difference(known):
                    choices = ", ".join(f"{{{word}}}" for word in dict.fromkeys(known))
                    raise ValueError(f"{name} cannot use {{{min(unknown)}}}: choose from {choices}")
        return self


class TaskWording(Texts):
    """What every task says before its first trial, and after the last task of the sitting."""

    instructions: Words = ""
    check: Words = ""
    check_options: tuple[Words, ...] = ()
    check_answer: int = 1
    debrief: Words = ""

    @model_validator(mode="after")
    def _check_can_be_passed(self) -> Self:
        if self.check and not 1 <= self.check_answer <= len(self.check_options) <= 4:
            raise ValueError("check_answer must be the number of one of up to four check_options")
        return self
