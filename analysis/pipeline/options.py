"""What a study's settings mean for the analysis."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from ...experiment.settings import SETTINGS_FILE, Settings, read_settings
from ...experiment.simulation.model_choice import configure
from ...experiment.tasks import TASKS
from ...models import MODELS, Model
from ...stimuli.errors import CitywError, choose
from ..tasks import ANALYSES

SettingsChoice = Settings | str | Path | None


def as_settings(choice: SettingsChoice) -> Settings:
    """Return settings from themselves, from the path of their file or study folder, or the defaults."""
    if isinstance(choice, str | Path):
        return read_settings(Path(choice) / SETTINGS_FILE if Path(choice).is_dir() else Path(choice))
    return choice or Settings()


def models_for(task: str, extra: Iterable[Model] = ()) -> dict[str, Model]:
    """Return the models that are compared in a task: its own, then those of `extra` that can do it."""
    able = [model for model in extra if TASKS[task].modelled_as in model.uses()]
    return {name: MODELS[name] for name in ANALYSES[task].models} | {model.name: model for model in able}


def held_values(settings: Settings, task: str, models: Mapping[str, Model]) -> dict[str, dict[str, float]]:
    """Return what the settings hold fixed for each model in a task, checked."""
    try:
        by_task = {choose("task", name, TASKS): each for name, each in settings.hold.items()}
        named = {
            choose("model", name, MODELS | dict(models)): each for name, each in by_task.get(task, {}).items()
        }
        return {name: configure(model, [task], named.get(name, {}))[1] for name, model in models.items()}
    except CitywError as error:
        raise CitywError(f"the settings, [hold]: {error}") from None
