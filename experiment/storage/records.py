"""What is stored about a person beside their trials: their answers, and the experimenter's notes.

Each is a small JSON file that is replaced whole, so a crash cannot tear it and no reader takes it for trials.
"""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import ClassVar, Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from ...stimuli.errors import CitywError
from ..files import durable
from .stored_json import StoredJson

Value = int | float | str
Action = Literal["note", "exclude", "include"]


class Record(StoredJson):
    """One person's file of one kind."""

    model_config = ConfigDict(defer_build=True, extra="forbid")
    ending: ClassVar[str]

    format: int = 2
    participant: str

    @classmethod
    def path(cls, folder: Path, participant: str) -> Path:
        """Return where a person's file goes."""
        return folder / f"{participant}{cls.ending}"

    @classmethod
    def of(cls, folder: Path, participant: str) -> Self:
        """Return a person's record, which is empty if they have no file."""
        path = cls.path(folder, participant)
        record = cls.read(path) if path.exists() else cls(participant=participant)
        if record.participant != participant:
            raise CitywError(f"{path} was renamed: it belongs to {record.participant}")
        return record

    @classmethod
    def all_in(cls, folder: Path) -> Iterator[Self]:
        """Yield everyone's record in a folder."""
        return (cls.read(path) for path in sorted(folder.glob(f"[!.]*{cls.ending}")))

    def to_text(self) -> str:
        """Return the file's content."""
        return self.model_dump_json(indent=1) + "\n"

    def save(self, folder: Path) -> None:
        """Put it on the disk. After an OSError it is safe to call this again."""
        durable.replace(self.path(folder, self.participant), self.to_text().encode())


class Answers(Record):
    """The answers so far, by the question's name. A skipped question has None."""

    ending = ".answers.json"
    answers: dict[str, Value | None] = Field(default_factory=dict)


class Entry(BaseModel):
    """A note, or the reason for excluding someone or for including them again."""

    model_config = ConfigDict(defer_build=True, frozen=True)

    action: Action
    text: str
    # An export has no dates.
    time: AwareDatetime | None = Field(default_factory=lambda: datetime.now(UTC))


class Notes(Record):
    """What the experimenter has said, oldest first. Entries are only ever added."""

    ending = ".notes.json"
    entries: list[Entry] = Field(default_factory=list)

    @property
    def exclusion(self) -> str:
        """The reason for which the person is now excluded, or an empty text."""
        decisions = [entry for entry in self.entries if entry.action != "note"]
        return decisions[-1].text if decisions and decisions[-1].action == "exclude" else ""

    @property
    def remarks(self) -> list[str]:
        """The plain notes."""
        return [entry.text for entry in self.entries if entry.action == "note"]
