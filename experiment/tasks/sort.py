"""The sort: ten animals into two piles (Medin, Wattenmaker & Hampson, 1987)."""

from collections.abc import Sequence
from random import Random

from pydantic import Field

from ...stimuli.assignment import Assignment
from ...stimuli.structures import SORT_ITEMS
from ...stimuli.trial import LABELS, SORT, TEST, Trial
from ..sections import BodyParts, Section, TaskWording, Words
from .kinds import Say, Sort
from .task import Design, Response, Task


class SortSettings(Section):
    """The sort (Medin, Wattenmaker & Hampson, 1987)."""

    attributes: BodyParts = Field(
        ("head", "legs", "texture", "tail"), min_length=4, max_length=4, description="The four that vary."
    )


class SortWording(TaskWording):
    """The sort."""

    instructions: Words = (
        "Sorting animals\n\n"
        "You will see ten imaginary animals. Look them over, then sort them into two piles of five, in "
        "whatever way seems natural to you.\n\n"
        "You can move any animal again until you confirm."
    )
    check: Words = "How many animals go into each pile?"
    check_options: tuple[Words, ...] = ("Five", "Ten", "As many as I like")
    check_answer: int = 1
    how_to_sort: Words = (
        "Drag each animal to a pile, or press {left} or {right} for the outlined one.\n"
        "The arrow keys move the outline. Backspace takes an animal back."
    )
    pile: Words = "Pile {label}"
    pile_full: Words = "That pile already has five animals. Take one out first."
    ready: Words = "Happy with your piles? Press Enter to confirm."


class SortTask(Task):
    """People sort animals in whatever way seems natural."""

    name = SORT
    title = "Sort"
    settings_type = SortSettings
    wording_type = SortWording
    fields = ("item",)
    is_sort = True

    def trials(self, settings: SortSettings, condition: str, random: Random) -> list[Trial]:
        items = random.sample(SORT_ITEMS, len(SORT_ITEMS))
        return [Trial(n, TEST, 1, item=item) for n, item in enumerate(items, 1)]

    def assignment(self, settings: SortSettings, random: Random) -> Assignment:
        return Assignment.shuffled(settings.attributes, 2, random)

    def show(self, trial: Trial, design: Design, settings: SortSettings, say: Say) -> Sort:
        looks = [design.look(other.item) for other in design.trials]
        piles = {label: say("pile", label=label) for label in LABELS}
        return Sort(looks, piles, say("how_to_sort"), say("pile_full"), say("ready"))

    def simulated_responses(self, design: Design, scores: Sequence[float]) -> list[Response]:
        """A model gives the pile, 0 or 1, of each of SORT_ITEMS."""
        pile_of = dict(zip(SORT_ITEMS, scores, strict=True))
        return [LABELS[int(pile_of[str(trial.item)])] for trial in design.trials]
