"""Everything that a lab can change, and the reader of `settings.toml`."""

import difflib
import itertools
import re
import tomllib
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, Annotated, Any, Self, cast

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    ValidationError,
    ValidationInfo,
    field_serializer,
    field_validator,
    model_validator,
)

from ..stimuli.errors import CitywError, choose
from .files.spreadsheet import read_text
from .questions import USUAL_QUESTIONS, Questions
from .sections import Recommended, Section, folder_of, section_of
from .tasks import DEFAULT_TASKS, FORMAT_1_TASKS, TASKS
from .wording import Wording

SETTINGS_FILE = "settings.toml"
MOST_GROUPS = 50
# A group can change any table but these.
_WHOLE_STUDY = ("tasks", "counterbalance", "screen", "exclusions", "hold", "groups")
_NAMED_KEYS = ("space", "left", "right", "up", "down")

if TYPE_CHECKING:

    class _TaskSettings(Section):
        """A table for each task. A type checker cannot follow the registry."""

        def __getattr__(self, section: str) -> Any: ...

else:
    _TaskSettings = section_of({task.section: task.settings_type for task in TASKS.values()})


def _key(name: str) -> str:
    name = name.strip().casefold()
    if name not in _NAMED_KEYS and not (len(name) == 1 and name.isalnum()):
        raise ValueError(f"{name!r} is not a letter, a digit or one of {', '.join(_NAMED_KEYS)}")
    return name


def task_names(names: Any) -> tuple[str, ...]:
    """Return the tasks in a list, or in a text such as `city-w, animals`."""
    listed = names if isinstance(names, list | tuple) else re.findall(r"[^\s,;+]+", str(names))
    tasks = tuple(choose("task", str(name), TASKS) for name in listed)
    if len(set(tasks)) < len(tasks):
        raise CitywError("a task is listed twice")
    return tasks


def check_group_names(names: Collection[str]) -> None:
    """Refuse names that a data file, a roster or `--set` would not give back as they are."""
    if len(names) > MOST_GROUPS:
        raise CitywError(f"there can be at most {MOST_GROUPS} groups, not {len(names)}")
    spellings: dict[str, str] = {}
    for name in names:
        if not re.fullmatch(r"[^\W_][\w-]{0,31}", name):
            raise CitywError(f"the group {name!r} needs a name of up to 32 letters, digits, - and _")
        if name.casefold() in ("na", "nan", "null", "undefined"):
            raise CitywError(f"the group {name!r} would be read as a missing value: rename it")
        if (first := spellings.setdefault(name.casefold().replace("_", "-"), name)) != name:
            raise CitywError(f"the groups {first} and {name} are too alike: rename one")


Key = Annotated[str, AfterValidator(_key)]


class Screen(Section):
    """The screen. Its number and full_screen may differ between the computers of a study."""

    number: int = Field(1, ge=1, description="Which monitor to use, from 1.")
    full_screen: bool = Field(True, description="false opens a window instead, as --windowed does.")
    font: str = Field(
        "", description='A .ttf or .otf file in the study folder. "" is Noto Sans: Latin, Greek and Cyrillic.'
    )

    @field_serializer("font")
    def _name_only(self, font: str) -> str:
        # The folder would put a user's name into the data. A Windows path splits on both kinds of slash.
        return PureWindowsPath(font).name


class Keys(Section):
    """The keys: a letter, a digit, space, left, right, up or down."""

    next: Key = Field("space", description="Goes on to the next page.")
    left: Key = Field("f", description="Chooses the left animal, pile or kind.")
    right: Key = Field("j", description="Chooses the right one.")
    agree: Key = Field("y", description="Gives consent, and confirms stopping after Escape.")
    decline: Key = Field("n", description="Declines consent.")

    @model_validator(mode="after")
    def _differ(self) -> Self:
        for group in (("next", "left", "right"), ("next", "agree", "decline")):
            if len({getattr(self, role) for role in group}) < len(group):
                raise ValueError(f"{', '.join(group)} need different keys")
        return self


class Exclusions(Section):
    """Whom the analysis leaves out. These can be changed at any time."""

    max_comprehension_errors: int = Field(2, ge=0, description="More wrong answers than this exclude.")
    constant_share: float = Field(
        0.95, gt=0, description="This share of identical answers, or more, excludes. Above 1, nobody."
    )
    min_median_rt: float = Field(0.3, ge=0, description="A faster median response, in seconds, excludes.")


class Settings(_TaskSettings):
    """The settings of a study. Delete a line to get its default; test changes with `cityw check`."""

    tasks: Annotated[tuple[str, ...], BeforeValidator(task_names)] = Field(
        DEFAULT_TASKS, min_length=1, description=f"The tasks of one sitting, from: {', '.join(TASKS)}."
    )
    counterbalance: bool = Field(True, description="Vary the order of the tasks; false keeps it as listed.")
    break_seconds: int = Field(
        0,
        ge=0,
        le=3600,
        description="A break that counts down and cannot be skipped: between tasks or, with one task, between "
        "its problems or at its middle block. 0 is none.",
    )
    screen: Screen = Field(default_factory=Screen)
    keys: Keys = Field(default_factory=Keys)
    exclusions: Exclusions = Field(default_factory=Exclusions)
    hold: dict[str, dict[str, dict[str, float]]] = Field(
        {}, description="Parameters that the analysis holds fixed, such as: city-w.integration.s = 0.23"
    )
    questions: Annotated[Questions, Recommended(USUAL_QUESTIONS)] = Field(
        {},
        description='Each table is a question that can be skipped, and names its column. Its kind is "number", '
        '"choice" or "text", and it is asked "before" or "after" the tasks. Delete a table to drop its question.',
    )
    wording: Wording = Field(default_factory=Wording)
    groups: dict[str, dict[str, Any]] = Field(
        {},
        description="To compare groups of people, give each a table with the settings or wording that differ "
        "for it. An empty table is a control group. Then delete the roster and run `cityw init` again.",
        examples=["[groups.fast]\ncity_w.exposure = 2\n[groups.control]"],
    )

    @field_validator("groups")
    @classmethod
    def _read_files(
        cls, groups: dict[str, dict[str, Any]], info: ValidationInfo
    ) -> dict[str, dict[str, Any]]:
        read = {group: dict(changed) for group, changed in groups.items()}
        for changed, task in itertools.product(read.values(), TASKS.values()):
            if isinstance(table := changed.get(task.section), Mapping):
                changed[task.section] = task.settings_type.with_files_read(table, folder_of(info))
        return read

    @model_validator(mode="after")
    def _groups_can_run(self) -> Self:
        check_group_names(self.groups)
        self.by_group()
        return self

    def for_group(self, group: str | None) -> Self:
        """Return the settings that a group's people meet. These have no groups of their own."""
        if group is None or not self.groups:
            return self.model_copy(update={"groups": {}})
        changed = self.groups[group]
        if shared := [name for name in _WHOLE_STUDY if name in changed]:
            raise CitywError(f"[groups.{group}]: {shared[0]} cannot differ between groups")
        try:
            return self.model_validate(_overlaid(self, changed) | {"groups": {}})
        except ValidationError as error:
            raise CitywError(f"[groups.{group}]: {_explain(error)}") from None

    def by_group(self) -> dict[str | None, Self]:
        """Return each group's settings. A study with no groups has one, named None."""
        return {group: self.for_group(group) for group in self.groups} or {None: self}

    def for_pilot(self, also: Iterable[str] = ()) -> Self:
        """Return a short, fast version that still has every kind of screen and can be analysed.

        A task that format 1 lacks is shortened only if the study or `also` lists it, or else adding a task
        to cityw would change the settings of every pilot.
        """
        tasks = [TASKS[name] for name in {*FORMAT_1_TASKS, *self.tasks, *also}]
        return self.model_copy(
            update={task.section: task.for_pilot(task.settings_in(self)) for task in tasks}
        )


def _overlaid(section: BaseModel, changed: Mapping[str, Any]) -> dict[str, Any]:
    """Return a table's given values with some changed. A list, or a table such as the couplets, is replaced whole."""
    values = {name: getattr(section, name) for name in section.model_fields_set}
    for name, value in changed.items():
        inner = getattr(section, name) if name in type(section).model_fields else None
        is_table = isinstance(inner, BaseModel) and isinstance(value, Mapping)
        values[name] = _overlaid(cast(BaseModel, inner), value) if is_table else value
    return values


def with_groups(by_group: Mapping[str, Settings]) -> Settings:
    """Undo `by_group`: return the first group's settings, with what differs for each."""
    first = next(iter(by_group.values()))
    groups = {
        group: {
            name: value for name, value in _differing(first, settings).items() if name not in _WHOLE_STUDY
        }
        for group, settings in by_group.items()
    }
    return first.model_copy(update={"groups": groups})


def _differing(before: BaseModel, after: BaseModel) -> dict[str, Any]:
    old, new = before.model_dump(mode="json"), after.model_dump(mode="json")
    return {
        name: _differing(getattr(before, name), value) if isinstance(value, BaseModel) else new[name]
        for name, value in after
        if old.get(name) != new.get(name)
    }


def settings_file(folder: Path) -> Path | None:
    """Return a study folder's settings file, if it has one."""
    # Notepad adds .txt, and Explorer hides it: running on the defaults instead would spoil a study.
    paths = [path for path in (folder / SETTINGS_FILE, folder / f"{SETTINGS_FILE}.txt") if path.is_file()]
    if len(paths) > 1:
        raise CitywError(f"{paths[0]} and {paths[1]} both exist: keep only the right one")
    return paths[0] if paths else None


def find_settings(folder: Path) -> Settings:
    """Return the settings of a study folder, or the defaults where it has no settings file."""
    path = settings_file(folder)
    return read_settings(path) if path else Settings()


def parse_settings(tables: Mapping[str, Any], source: str, folder: Path = Path()) -> Settings:
    """Return the settings that some tables spell out, or name the first that is wrong."""
    try:
        return Settings.model_validate(tables, context={"folder": folder})
    except ValidationError as error:
        raise CitywError(f"{source}: {_explain(error)}") from None


def read_settings(path: Path) -> Settings:
    """Read a settings file. A font and an items file are looked for beside it."""
    text = read_text(path)
    try:
        settings = parse_settings(tomllib.loads(text), str(path), path.parent)
    except tomllib.TOMLDecodeError as error:
        raise CitywError(f"{path}: {error}{_syntax_hint(text, str(error))}") from None
    if not settings.screen.font:
        return settings
    screen = settings.screen.model_copy(update={"font": str(path.parent / settings.screen.font)})
    return settings.model_copy(update={"screen": screen})


def _syntax_hint(text: str, message: str) -> str:
    place = re.search(r"at line (\d+)", message)
    line = text.split("\n")[int(place[1]) - 1] if place else ""
    hints = {
        r"[^\S \t]": "type this line's spaces again, as one is of a special kind",
        r"[“”„‘’]": 'use straight quotes (")',
        r"=\s*\d+,\d": "write decimals with a point",
        r"(?i)=\s*(true|false|yes|no)\b": "write true or false, in lower case",
        r"\\": "write / in place of \\",
        r"=\s*[^\W\d]": "put text in quotes",
    }
    return next((f": {hint}" for pattern, hint in hints.items() if re.search(pattern, line)), "")


def _explain(error: ValidationError) -> str:
    problem = error.errors()[0]
    place = ".".join(str(part + 1 if isinstance(part, int) else part) for part in problem["loc"])
    if problem["type"] == "extra_forbidden":
        known = _setting_names(Settings)
        same_name = [name for name in known if name.endswith(f".{problem['loc'][-1]}")]
        close = difflib.get_close_matches(place.casefold(), same_name or known, n=1, cutoff=0.5)
        return f"unknown setting {place}" + (f": did you mean {close[0]}?" if close else "")
    if problem["type"] == "value_error":
        return f"{place}: {problem['ctx']['error']}".removeprefix(": ")
    found = "" if isinstance(problem["input"], dict | list) else f", not {problem['input']!r}"
    return f"{place}: {problem['msg'][0].lower()}{problem['msg'][1:]}{found}"


def _setting_names(section: type[BaseModel]) -> list[str]:
    names = list(section.model_fields)
    for name, field in section.model_fields.items():
        if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel):
            names += [f"{name}.{inner}" for inner in _setting_names(field.annotation)]
    return names
