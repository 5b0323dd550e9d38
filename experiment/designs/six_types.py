"""The six types: classification with feedback (Shepard, Hovland & Jenkins, 1961)."""

from random import Random

from ...stimuli.structures import SIX_TYPES_ITEMS, SIX_TYPES_LABELS
from ...stimuli.trial import LABELS, STUDY, Trial
from .settings import SixTypesSettings


def trials(settings: SixTypesSettings, condition: str, random: Random) -> list[Trial]:
    """Return the longest sequence that a participant can get. A block is one pass."""
    renamed = dict(zip(LABELS, random.sample(LABELS, 2), strict=True))
    problem = list(zip(SIX_TYPES_ITEMS, SIX_TYPES_LABELS[condition], strict=True))
    sequence: list[Trial] = []
    for block in range(1, settings.passes + 1):
        random.shuffle(problem)
        sequence += [
            Trial(n, STUDY, block, item=item, correct_response=renamed[label])
            for n, (item, label) in enumerate(problem, len(sequence) + 1)
        ]
    return sequence
