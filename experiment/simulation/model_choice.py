"""Finding the model that a user named: one of ours, or one in the user's own file."""

import inspect
import runpy
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ...models import MODELS, Classifier, Estimator, Model
from ...models.baselines import PREFIX
from ...models.encoding import columns_of, encode
from ...models.responses import RESPONSE_PARAMETERS
from ...stimuli.errors import CitywError, choose
from ...stimuli.published import OBSERVED
from ..settings import Settings
from ..tasks import TASKS, find_task

ModelChoice = str | Path | Model | type[Model]
# What a user writes in each kind of model.
_METHODS = {Estimator: "estimate", Classifier: "strengths"}


def find_model(choice: ModelChoice) -> Model:
    """Return a model from its name, the path of a `.py` file that defines one, its class, or itself."""
    if isinstance(choice, str | Path):
        if str(choice).lower().endswith(".py"):
            return _from_file(Path(choice))
        return MODELS[choose("model", str(choice), MODELS)]
    model = choice() if isinstance(choice, type) else choice
    return model if type(model) in map(type, MODELS.values()) else _tried(model)


def configure(
    choice: ModelChoice, tasks: list[str], given: Mapping[str, Any]
) -> tuple[Model, dict[str, float]]:
    """Return a model that does the tasks, and users' values for its parameters there, checked."""
    options = dict(given)
    modelled = [TASKS[task].modelled_as for task in tasks]
    model = find_model(choice).with_options(options, modelled)
    known = {name: model.parameter(name) for task in modelled for name in model.use(task).defaults}
    known |= {parameter.name: parameter for task in modelled for parameter in RESPONSE_PARAMETERS[task]}
    kind = f"{model.name} parameter for {' and '.join(tasks)}"
    chosen = {choose(kind, name, known): value for name, value in options.items()}
    if len(chosen) < len(options):
        raise CitywError(f"a {kind} is given twice, in two spellings, among {', '.join(options)}")
    return model, {name: known[name].checked(value) for name, value in chosen.items()}


def _from_file(path: Path) -> Model:
    if not path.is_file():
        raise CitywError(f"{path}: there is no such model file")
    try:
        defined = runpy.run_path(str(path), run_name="user_model").values()
        classes = [value for value in defined if isinstance(value, type) and issubclass(value, Model)]
        written_there = [model for model in classes if model.__module__ == "user_model"]
        if len(written_there) != 1:
            raise CitywError(
                f"must define one subclass of cityw.models.Estimator, Classifier or Model, not {len(written_there)}"
            )
        return _tried(written_there[0]())
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        place = f", line {lines[-1]}" if lines else ""
        kind = "" if isinstance(error, CitywError) else f"{type(error).__name__}: "
        raise CitywError(f"{path}{place}: {kind}{error}") from error


def _tried(model: Model) -> Model:
    """Run a user's model once, so that a slip in it shows now and not in the middle of a fit."""
    needed = ["name", "parameters"] + [method for base, method in _METHODS.items() if isinstance(model, base)]
    if missing := [name for name in needed if not hasattr(model, name)]:
        raise CitywError(f"{type(model).__name__} lacks {' and '.join(missing)}")
    if model.name in (*MODELS, OBSERVED) or model.name.startswith(PREFIX):
        raise CitywError(f"the name {model.name!r} is taken: give the model its own")
    if isinstance(model, Estimator) and "q" not in [parameter.name for parameter in model.parameters]:
        raise CitywError(f"{type(model).__name__} needs a parameter named q, its prior")
    if isinstance(model, Estimator):
        _check_arguments(model, "estimate", ["history", "prior"], passed_as_prior="q")
    if isinstance(model, Classifier):
        _check_arguments(model, "strengths", ["trials"])
    for name in model.uses():
        task = find_task(name)
        if task.is_sort:
            continue
        design = task.design(Settings(), 0, next(iter(task.conditions_run(Settings())), None))
        predicted = model.predict(encode(name, columns_of([design.trials])), model.use(name).defaults)
        if not np.all((predicted > -1e-9) & (predicted < 1 + 1e-9)):
            raise CitywError(f"{model.name} predicts values outside 0 to 1 in {name}, at its defaults")
    return model


def _check_arguments(model: Model, method: str, first: list[str], passed_as_prior: str = "") -> None:
    arguments = {parameter.name: None for parameter in model.parameters if parameter.name != passed_as_prior}
    try:
        inspect.signature(getattr(model, method)).bind(*first, **arguments)
    except TypeError as error:
        wanted = ", ".join(["self", *first, *arguments])
        raise CitywError(f"{type(model).__name__}.{method} must take ({wanted}): {error}") from None
