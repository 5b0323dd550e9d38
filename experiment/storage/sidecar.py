"""The JSON file beside each data file: all that is needed to rebuild and resume a session."""

from datetime import UTC, datetime
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field

from ..settings import Settings
from ..tasks import Design
from .columns import format_needed
from .provenance import design_digest, settings_digest, versions
from .stored_json import StoredJson


class Sitting(BaseModel):
    """One stretch of a session. Onsets in the data count from its start."""

    model_config = ConfigDict(defer_build=True)

    started: datetime = Field(default_factory=lambda: datetime.now(UTC))
    first_trial: int = 1
    # The version of cityw, which decides the drawings. It may be newer than the one that began the session.
    version: str | None = None
    # Seconds since the last row of the sitting before.
    gap: float | None = None
    screen: dict[str, Any] | None = None
    # Trials that were shown again, from their start, after Escape.
    paused_trials: list[int] = []


class Sidecar(StoredJson):
    """One participant's session of one task."""

    participant: str
    task: str
    condition: str | None
    group: str | None = None
    session: str
    seed: int
    pilot: bool = False
    # The participant's tasks in order, each with its condition.
    plan: dict[str, str | None]
    consented: bool | None = None
    comprehension_errors: int | None = None
    design_digest: str
    settings_digest: str
    versions: dict[str, str]
    screen: dict[str, Any] | None = None
    sittings: list[Sitting] = Field(default_factory=list)
    # An export has no dates, and numbers its sessions in their place.
    run_order: int | None = None
    simulation: dict[str, Any] | None = None
    # As this participant met them, with the changes of their group made.
    settings: Settings

    @classmethod
    def of(cls, design: Design, settings: Settings, **details: Any) -> Self:
        """Describe a new session."""
        details.setdefault("plan", {design.task: design.condition})
        return cls(
            format=format_needed(design.task, details.get("group") is not None),
            task=design.task,
            condition=design.condition,
            seed=design.seed,
            settings=settings,
            design_digest=design_digest(settings, design.task),
            settings_digest=settings_digest(settings),
            versions=versions(),
            **details,
        )

    def to_bytes(self) -> bytes:
        """Return the file's content."""
        left_out: dict[str, Any] = {"run_order": True, "settings": {"groups"}}
        if self.group is None:
            left_out["group"] = True
        text = self.model_dump_json(indent=1, exclude=left_out)
        return f"{text}\n".encode()
