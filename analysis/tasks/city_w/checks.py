"""How the rows of City W are read and checked."""

import pandas as pd

from ....stimuli.couplets import COUPLETS
from ....stimuli.trial import STUDY, TEST
from ...data import cells
from ...data.refusals import ROW, SOURCE, anywhere, refuse, refuse_disagreement
from ...data.rules import DataRules

_PERSON, _COUPLET = ["participant"], ["participant", "couplet"]
_FEATURES = ["feature_1", "feature_2"]
# A proportion that was saved with two decimals is still the same proportion.
_ROUNDING = 0.011
_PUBLISHED_WORDING = [
    text for name, couplet in COUPLETS.items() for text in (name, *couplet.first, *couplet.second)
]
_ALL_BELOW_ONE = (
    "the ratings of participant {participant!r} all lie between 0 and 1, "
    "but the scale is 0 to 100; if they are proportions, multiply them by 100"
)


def _observed(text: str) -> float | None:
    proportion = cells.proportion(text)
    # Without rounding, 1 - 0.7 and 0.3 would be two cells of the design.
    return None if proportion is None else round(proportion, 9)


def _one_spelling(trials: pd.DataFrame) -> pd.DataFrame:
    """Spell each couplet and feature as Heit did, or else as most rows do."""
    respelled: dict[str, pd.Series[str]] = {}
    for columns in (["couplet"], _FEATURES):
        texts = pd.concat([trials[name] for name in columns])
        rarest_first = texts.value_counts(sort=False).sort_values(kind="stable").index.tolist()
        preferred = {text.casefold(): text for text in rarest_first + _PUBLISHED_WORDING}
        spelling = {text: preferred[text.casefold()] for text in rarest_first}
        if any(text != spelled for text, spelled in spelling.items()):
            respelled |= {name: trials[name].map(spelling) for name in columns}
    return pd.DataFrame(respelled)


def _check_ranges(trials: pd.DataFrame) -> None:
    observed, ratings = trials["observed"], trials["response"]
    refuse(trials, (observed < 0) | (observed > 1), "observed {observed:g} is outside 0 to 1")
    refuse(trials, (ratings < 0) | (ratings > 100), "the rating {response:g} is outside 0 to 100")
    refuse(trials, (ratings > 0) & (ratings < 1) & ~anywhere(trials, _PERSON, ratings > 1), _ALL_BELOW_ONE)


def _check_couplets(trials: pd.DataFrame) -> None:
    """Each feature has one congruent and one incongruent partner, so a couplet is two pairs of opposites."""
    refuse(trials, trials["feature_1"] == trials["feature_2"], "both features are {feature_1!r}")
    # Each row twice over, once from the side of each feature.
    pairs = trials[[*_COUPLET, *_FEATURES, "congruent", SOURCE, ROW]].reset_index(drop=True)
    swapped = pairs.rename(columns={"feature_1": "feature_2", "feature_2": "feature_1"})
    sides = pd.concat([pairs, swapped]).sort_index(kind="stable", ignore_index=True)
    feature = [*_COUPLET, "feature_1"]
    distinct = sides.drop_duplicates([*feature, "feature_2", "congruent"])

    crowded = distinct.groupby(_COUPLET)["feature_1"].transform("nunique") > 4
    if crowded.any():
        # The rarest feature is the likeliest to be a slip.
        uses = sides.groupby(feature)["feature_1"].transform("size")[crowded[crowded].index]
        cause = "with {feature_1!r}, the couplet {couplet!r} has more than four features"
        refuse(distinct, uses == uses.min(), cause)
    cause = "features and congruent contradict row {first[row]}"
    refuse_disagreement(distinct, [*feature, "feature_2"], "congruent", cause)
    refuse_disagreement(distinct, [*feature, "congruent"], "feature_2", cause)


def _check_blocks(trials: pd.DataFrame) -> None:
    """Models and tables take test block k to come after k study blocks."""
    block, is_study = trials["block"], trials["phase"] == STUDY
    earlier = trials.assign(is_study=is_study).groupby("participant")
    previous_block = earlier["block"].shift(fill_value=0)
    after_study = earlier["is_study"].shift(fill_value=False)
    # Study blocks may follow each other without a test, but no study block may be absent.
    continues = (block == previous_block) & (after_study | ~is_study)
    starts_next = (block == previous_block + 1) & is_study
    refuse(
        trials,
        ~(continues | starts_next) & anywhere(trials, _PERSON, is_study),
        "{phase} block {block} is out of order: "
        "study blocks count from 1, and test block k follows study block k",
    )


def _check_shares(trials: pd.DataFrame) -> None:
    share = trials["observed"].where(trials["congruent"], 1 - trials["observed"])
    cause = (
        "observed {observed:g} gives the couplet {couplet!r} "
        "another congruent share than row {first[row]} does"
    )
    refuse_disagreement(trials.assign(share=share), _COUPLET, "share", cause, tolerance=_ROUNDING)


def _check_scale(trials: pd.DataFrame) -> None:
    ratings = trials["response"]
    # Our own files are known to be on the right scale, and a person may well answer only 0 and 1.
    foreign = trials["format"].isna()
    refuse(trials, (ratings == 1) & foreign & ~anywhere(trials, [SOURCE], ratings > 1), _ALL_BELOW_ONE)
    # A workbook stores a typed 75% as 0.75.
    uses_decimals = anywhere(trials, _PERSON, (ratings > 1) & (ratings % 1 > 0))
    refuse(
        trials,
        (ratings > 0) & (ratings < 1) & ~uses_decimals,
        "the rating {response:g}, among whole numbers, may mean {percent:g}%; "
        "write it as a whole number from 0 to 100",
        percent=100 * ratings,
    )


_PAIRING: dict[str, cells.Parser] = {
    "couplet": cells.wording,
    "feature_1": cells.wording,
    "feature_2": cells.wording,
    "congruent": cells.boolean,
}
RULES = DataRules(
    {STUDY: _PAIRING, TEST: _PAIRING | {"observed": _observed, "response": cells.rating}},
    numeric_response=True,
    respell=_one_spelling,
    checks=[_check_ranges, _check_couplets],
    whole_session_checks=[_check_blocks, _check_shares, _check_scale],
)
