"""The Method's paragraphs on the models: what they are, and how they were fitted and compared."""

from collections.abc import Iterator

from ...experiment.tasks import TASKS
from ...models.responses import is_rated
from ..display.names import capitalised
from ..display.prose import Paragraph
from ..display.text import italic, listed, proportion
from ..fitting.group import REFITS
from ..fitting.population import FOLDS, OFF_TASK
from ..fitting.ranking import SLIGHT, SLIGHT_ALONE
from ..pipeline.model_comparison import RESAMPLES
from ..statistics.intervals import FEWEST_TO_RESAMPLE
from ..statistics.misfit import NEGLIGIBLE
from ..tasks import ANALYSES
from ..tasks.view import TaskView
from .model_names import ACCOUNTS, is_baseline, the_model


def model_methods(views: list[TaskView]) -> dict[str, Paragraph]:
    """Return each paragraph by its heading."""
    if not (ranked := [view for view in views if view.verdict]):
        return {}
    settings = tuple(f"{view.task}_free_and_held" for view in ranked)
    return {
        "Models": Paragraph(" ".join(_models(ranked)), settings),
        "Extensions and departures": Paragraph(" ".join(_extensions(ranked))),
        "Model fitting": Paragraph(" ".join(_fitting(ranked))),
        "Model comparison": Paragraph(" ".join([*_ranking(ranked), *_absolute_fit(ranked)])),
    }


def _models(views: list[TaskView]) -> Iterator[str]:
    phrases: dict[str, str] = {}
    for view in views:
        names = [name for name in view.analysis.specifications[view.task] if not is_baseline(view, name)]
        phrases |= {name: the_model(view, name) for name in names}
        yield f"For the {view.title} task we compared {listed(phrases[name] for name in names)}."
    for name, phrase in phrases.items():
        said = ACCOUNTS[name].description if name in ACCOUNTS else "was supplied for this analysis"
        yield f"{capitalised(phrase)} {said}."
    yield "The models competed with baselines that need no theory of learning."
    for view in views:
        for baseline in ANALYSES[view.task].baselines:
            if baseline.name not in phrases and baseline.assumes:
                phrases[baseline.name] = the_model(view, baseline.name)
                yield f"Under {phrases[baseline.name]}, {baseline.assumes}."


def _extensions(views: list[TaskView]) -> Iterator[str]:
    yield (
        "The baselines and the methods of fitting and ranking described below belong to cityw, and not to the "
        "papers that introduced the models."
    )
    for view in views:
        yield from ANALYSES[view.task].departures(view)


def _fitting(views: list[TaskView]) -> Iterator[str]:
    if fitted := [view for view in views if ANALYSES[view.task].is_fitted]:
        yield from _to_trials(fitted)
    if with_means := [view for view in views if len(view["group_fits"])]:
        yield from _to_means(with_means)
    for view in views:
        if view not in fitted:
            yield f"In the {view.title} task, each participant gave a single outcome."
            yield ANALYSES[view.task].about_evidence
    yield f"Every model allowed for {OFF_TASK:.0%} of participants who ignored the task."


def _to_trials(views: list[TaskView]) -> Iterator[str]:
    yield "Each model was run over every participant’s own sequence of trials."
    yield from dict.fromkeys(
        "Ratings had a normal likelihood that was censored at both ends of the scale."
        if is_rated(TASKS[view.task].modelled_as)
        else "The likelihood of a choice was its predicted probability, mixed with a rate of lapses."
        for view in views
    )
    yield (
        "Participants’ parameters were assumed to come from one population for all conditions and groups, with "
        "an independent normal distribution on the probit of each parameter’s place between its bounds, and were "
        "integrated out by adaptive importance sampling. Weak priors kept each population mean finite and each "
        f"spread above zero. Predictions were cross-validated over {FOLDS} interleaved folds of trials."
    )


def _to_means(views: list[TaskView]) -> Iterator[str]:
    aims = listed(ANALYSES[view.task].group_aim for view in views)
    yield f"Each model was also fitted by least squares to {aims}."
    if any(view["parameters"]["low"].notna().any() for view in views):
        yield (
            f"Intervals for these group parameters came from refitting {REFITS} bootstrap samples of the "
            "participants, with a linear approximation at the optimum for models that learn clusters or exemplars."
        )
    yield "We call a parameter not identified if very different values of it fitted about equally well."


def _ranking(views: list[TaskView]) -> Iterator[str]:
    yield "Models and baselines were ranked by Akaike’s information criterion (AIC)."
    if any(ANALYSES[view.task].is_fitted for view in views):
        yield "For a population, its penalty counted a mean and a spread for each free parameter."
    sizes = [len(view.included) for view in views]
    if max(sizes) >= FEWEST_TO_RESAMPLE:
        yield (
            f"Two models counted as separated if their AICs differed by at least {SLIGHT:g} and the 95% "
            f"{italic('t')} interval of that difference over participants excluded zero. The stability of the "
            f"ranking was estimated from {RESAMPLES:,} bootstrap samples of participants within conditions."
        )
    if min(sizes) < FEWEST_TO_RESAMPLE:
        yield (
            f"With fewer than {FEWEST_TO_RESAMPLE} participants, two models counted as separated if their AICs "
            f"differed by at least {SLIGHT_ALONE:g}."
        )
    yield (
        "A model that contains a simpler one gave up first place to it unless the two were separated. Each model’s "
        "frequency in the population was estimated by random-effects model selection (Rigoux et al., 2014; "
        "Stephan et al., 2009)."
    )


def _absolute_fit(views: list[TaskView]) -> Iterator[str]:
    yield "Because the best of several models may still be wrong, we also tested absolute fit."
    yield from dict.fromkeys(
        "Each participant’s summary measures were compared with those of their own fit, and the mean difference "
        "was tested against zero."
        if ANALYSES[view.task].is_fitted
        else f"In the {view.title} task, each outcome’s share was compared with its fitted share by an exact "
        "binomial test."
        for view in views
    )
    yield (
        f"A misfit was a difference of at least {proportion(NEGLIGIBLE)} that was significant after Bonferroni’s "
        "correction."
    )
