"""The settings that decide which trials a task has, and how long they last."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationInfo,
    field_validator,
    model_validator,
)

from ...stimuli.couplets import CONGRUENT_SHARES, COUPLETS, Couplet
from ...stimuli.errors import choose
from ...stimuli.structures import CONDITIONS
from ...stimuli.trial import ANIMALS, SIX_TYPES

Seconds = Annotated[float, Field(ge=0, le=60)]
Exposure = Annotated[float, Field(ge=0.01, le=60)]
Binary = Annotated[str, StringConstraints(to_lower=True, pattern=r"(?i)^(head|body|texture|tail|legs)$")]


def _distinct(values: tuple[str, ...]) -> tuple[str, ...]:
    if len(set(values)) < len(values):
        raise ValueError("lists a name twice")
    return values


def _conditions_of(task: str) -> AfterValidator:
    return AfterValidator(
        lambda names: _distinct(tuple(choose("condition", n, CONDITIONS[task]) for n in names))
    )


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
        if _holds_switch(value) and not (isinstance(kind, type) and issubclass(kind, bool | Section)):
            raise ValueError("cannot be true or false")
        return value


class CityWSettings(Section):
    """City W (Heit, 1995)."""

    study_blocks: int = Field(
        4, ge=1, le=20, description="Study blocks. A test block comes before and after each."
    )
    descriptions: int = Field(
        4, ge=1, le=20, description="Descriptions of each category, such as shy people, in a study block."
    )
    shares: tuple[Annotated[float, Field(ge=0, le=1)], ...] = Field(
        CONGRUENT_SHARES,
        min_length=2,
        description="The shares of congruent pairings. Each goes to one couplet, at random.",
    )
    questions: int = Field(
        2, ge=1, le=4, description="Questions in a test block for each couplet and congruence, out of 4."
    )
    draw: Literal["balanced", "free"] = Field(
        "balanced",
        description='"balanced" fills every cell of the ANOVA; "free" draws from all questions, as Heit did.',
    )
    exposure: Exposure = Field(3.5, description="Seconds that a description stays on the screen.")
    gap: Seconds = Field(0.25, description="Seconds of blank screen between trials.")
    couplets: dict[str, Couplet] = Field(
        COUPLETS,
        description="Two pairs of opposites each. Features at the same place in the two pairs are congruent.",
    )

    @model_validator(mode="after")
    def _can_be_built(self) -> Self:
        if len(self.couplets) < len(self.shares):
            raise ValueError(f"{len(self.shares)} shares need as many couplets, not {len(self.couplets)}")
        if len(set(self.shares)) < len(self.shares):
            raise ValueError("shares lists a value twice")
        for share in self.shares:
            if abs(share * self.descriptions - round(share * self.descriptions)) > 1e-9:
                raise ValueError(
                    f"a share of {share} is not a whole number of {self.descriptions} descriptions"
                )
        for name, couplet in self.couplets.items():
            if len({feature.strip().casefold() for feature in couplet.first + couplet.second} - {""}) < 4:
                raise ValueError(f"the couplet {name!r} needs four different features")
        return self


class AnimalsSettings(Section):
    """The animals (Billman & Knutson's Experiments 2 and 3)."""

    conditions: Annotated[tuple[str, ...], _conditions_of(ANIMALS)] = Field(
        CONDITIONS[ANIMALS], min_length=1, description="The conditions to run, between participants."
    )
    passes: int = Field(4, ge=1, le=50, description="Shuffled passes through the study items.")
    items: int = Field(
        27, ge=3, le=27, description="Study items. With fewer than 27, chance correlations arise."
    )
    pairs: int = Field(45, ge=1, le=108, description="Forced choices in the test.")
    orthogonal: bool = Field(
        True, description="Keep every pair of attributes uncorrelated but the intended ones."
    )
    random_roles: bool = Field(
        True, description="Draw anew for each person which attribute plays which role."
    )
    novel: bool = Field(True, description="The correct animal's visible values match no studied item.")
    hidden: Literal["random", "last"] = Field(
        "random",
        description='Which uncorrelated attributes a test pair hides: "random", or the "last" roles.',
    )
    exposure: Exposure = Field(5.0, description="Seconds that an animal stays on the screen.")
    gap: Seconds = Field(0.25, description="Seconds of blank screen between trials.")


class SortSettings(Section):
    """The sort (Medin, Wattenmaker & Hampson, 1987)."""

    attributes: Annotated[tuple[Binary, ...], AfterValidator(_distinct)] = Field(
        ("head", "legs", "texture", "tail"), min_length=4, max_length=4, description="The four that vary."
    )


class SixTypesSettings(Section):
    """The six types (Shepard, Hovland & Jenkins, 1961)."""

    conditions: Annotated[tuple[str, ...], _conditions_of(SIX_TYPES)] = Field(
        CONDITIONS[SIX_TYPES], min_length=1, description="The problems to run, between participants."
    )
    attributes: Annotated[tuple[Binary, ...], AfterValidator(_distinct)] = Field(
        ("head", "texture", "tail"), min_length=3, max_length=3, description="The three that vary."
    )
    passes: int = Field(32, ge=1, le=200, description="The most passes through the eight items.")
    criterion: int = Field(4, ge=1, le=200, description="Perfect passes in a row that end the task.")
    feedback: Exposure = Field(1.0, description="Seconds that the feedback stays on the screen.")
    gap: Seconds = Field(0.25, description="Seconds of blank screen between trials.")


class DesignSettings(Section):
    """The design of every task."""

    city_w: CityWSettings = Field(default_factory=CityWSettings)
    animals: AnimalsSettings = Field(default_factory=AnimalsSettings)
    sort: SortSettings = Field(default_factory=SortSettings)
    six_types: SixTypesSettings = Field(default_factory=SixTypesSettings)
