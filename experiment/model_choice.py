"""Finding the model that a user named: one of ours, or one in the user's own file."""

import runpy
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..models import MODELS, Estimator, Model
from ..models.responses import RESPONSE_PARAMETERS
from ..stimuli.errors import CitywError, choose

ModelChoice = str | Path | Model | type[Model]


def find_model(choice: ModelChoice) -> Model:
    """Return a model from its name, the path of a `.py` file that defines one, its class, or itself."""
    if isinstance(choice, str | Path):
        if str(choice).lower().endswith(".py"):
            return _from_file(Path(choice))
        return MODELS[choose("model", str(choice), MODELS)]
    return _usable(choice() if isinstance(choice, type) else choice, "")


def configure(
    choice: ModelChoice, tasks: list[str], given: Mapping[str, Any]
) -> tuple[Model, dict[str, float]]:
    """Return a model that does the tasks, and users' values for its parameters there, checked."""
    options = dict(given)
    model = find_model(choice).with_options(options, tasks)
    known = {name: model.parameter(name) for task in tasks for name in model.use(task).defaults}
    known |= {parameter.name: parameter for task in tasks for parameter in RESPONSE_PARAMETERS[task]}
    kind = f"{model.name} parameter for {' and '.join(tasks)}"
    chosen = {choose(kind, name, known): value for name, value in options.items()}
    return model, {name: known[name].checked(value) for name, value in chosen.items()}


def _from_file(path: Path) -> Model:
    if not path.is_file():
        raise CitywError(f"{path}: there is no such model file")
    try:
        defined = runpy.run_path(str(path), run_name="user_model")
    except Exception as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
        ]
        place = f", line {lines[-1]}" if lines else ""
        raise CitywError(f"{path}{place}: {type(error).__name__}: {error}") from error
    classes = [each for each in defined.values() if isinstance(each, type) and issubclass(each, Model)]
    own = [each for each in classes if each.__module__ == "user_model"]
    if len(own) != 1:
        raise CitywError(
            f"{path}: must define one subclass of cityw.models.Estimator or Model, not {len(own)}"
        )
    model = _usable(own[0](), f"{path}: ")
    if model.name in (*MODELS, "observed"):
        raise CitywError(f"{path}: the name {model.name!r} is taken; give the model its own")
    return model


def _usable(model: Model, place: str) -> Model:
    needed = ("name", "parameters", *["estimate"] * isinstance(model, Estimator))
    if missing := [name for name in needed if not hasattr(model, name)]:
        raise CitywError(f"{place}{type(model).__name__} lacks {' and '.join(missing)}")
    if isinstance(model, Estimator) and "q" not in [parameter.name for parameter in model.parameters]:
        raise CitywError(f"{place}{type(model).__name__} needs a parameter named q, its prior")
    return model
