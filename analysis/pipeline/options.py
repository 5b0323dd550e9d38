"""What a study's settings mean for the analysis."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ...experiment.settings import SETTINGS_FILE, Settings, parse_settings, read_settings
from ...experiment.simulation.model_choice import configure
from ...experiment.tasks import TASKS
from ...models import MODELS, Model
from ...stimuli.errors import CitywError, choose
from ..tasks import ANALYSES

SettingsChoice = Settings | Mapping[str, Any] | str | Path | None


def as_settings(choice: SettingsChoice) -> Settings:
    """Return settings from themselves, a dict of their tables, or the path of their file or folder."""
    if isinstance(choice, str | Path):
        return read_settings(Path(choice) / SETTINGS_FILE if Path(choice).is_dir() else Path(choice))
    if isinstance(choice, Mapping):
        return parse_settings(choice, "the settings")
    if not isinstance(choice, Settings | None):
        raise CitywError(f"settings must be a path, a dict or cityw.Settings, not {type(choice).__name__}")
    return choice or Settings()


def models_for(task: str, extra: Iterable[Model] = ()) -> dict[str, Model]:
    """Return the models that are compared in a task: its own, then those of `extra` that can do it."""
    able = [model for model in extra if TASKS[task].modelled_as in model.uses()]
    return {name: MODELS[name] for name in ANALYSES[task].models} | {model.name: model for model in able}


def held_values(settings: Settings, task: str, models: Mapping[str, Model]) -> dict[str, dict[str, float]]:
    """Return what the settings hold fixed for each model in a task, checked."""
    try:
        by_task = _by_known_name("task", settings.hold, TASKS)
        named = _by_known_name("model", by_task.get(task, {}), MODELS | dict(models))
        return {name: configure(model, [task], named.get(name, {}))[1] for name, model in models.items()}
    except CitywError as error:
        raise CitywError(f"the settings, [hold]: {error}") from None


def _by_known_name(kind: str, given: Mapping[str, Any], known: Iterable[str]) -> dict[str, Any]:
    """Spell a table's keys as we do. Of two spellings of one name, either would silently hide the other."""
    spellings: dict[str, str] = {}
    for spelling in given:
        if (first := spellings.setdefault(choose(kind, spelling, known), spelling)) != spelling:
            raise CitywError(f"{first} and {spelling} are the same {kind}: spell it one way")
    return {name: given[spelling] for name, spelling in spellings.items()}
