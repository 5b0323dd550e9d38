"""What was free in each model's ranking, and what was held."""

from collections.abc import Mapping

from ...experiment.settings import Settings
from ...experiment.tasks import TASKS
from ...models import Model
from ...models.base import Parameter
from ..fitting.people import response_loss
from ..tasks import ANALYSES
from .options import held_values


def specifications(task: str, models: Mapping[str, Model], settings: Settings) -> dict[str, list[Parameter]]:
    """Return the parameters of each baseline and model. A held one has its value for both bounds."""
    analysis, kind, found = ANALYSES[task], TASKS[task].modelled_as, {}
    holds = held_values(settings, task, models)
    for name, model in analysis.with_baselines(models).items():
        use, hold = model.use(kind), holds.get(name, {})
        free = set(use.free if analysis.is_fitted else use.defaults) - set(hold)
        found[name] = [
            model.parameter(each) if each in free else model.parameter(each).fixed_at(hold.get(each, default))
            for each, default in use.defaults.items()
        ]
        if analysis.is_fitted:
            found[name] += response_loss(kind, {**analysis.held, **hold}).parameters
    return found
