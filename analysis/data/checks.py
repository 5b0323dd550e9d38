"""Checks across the rows of a session: one participant in one task."""

from dataclasses import replace

import numpy as np

from ...stimuli.errors import CitywError
from ...stimuli.trial import CITY_W, LABELS, SIX_TYPES, SORT, STUDY
from .convert import RATING
from .sheet import Coded, Codes, Mask, Sheet, anywhere, first_rows, group

# A proportion that was saved with two decimals is still the same proportion.
_ROUNDING = 0.011


def check_sessions(sheet: Sheet) -> None:
    """Refuse contradictions. These checks hold for any subset of the trials, in any order."""
    check_no_repeats(sheet, sheet.session)
    for name in ("condition", "session", "design"):
        _check_agreement(sheet, name, sheet.session, sheet[name].filled, "the same session")
    for name in ("pilot", "simulated"):
        _check_agreement(sheet, name, sheet.session, None, "the same session", sheet[name].equals(True))
    items = group(sheet.session, sheet["item"].codes)
    _check_agreement(sheet, "correct_response", items, sheet["task"].equals(SIX_TYPES), "the same item")
    first = first_rows(items, sheet["task"].equals(SORT))
    sheet.refuse(
        first != np.arange(len(sheet)),
        lambda row: f"item {sheet['item'][row]} was already sorted in row {sheet.lines[first[row]]}",
    )
    _check_couplets(sheet.of_task(CITY_W))
    ratings = sheet[RATING].numbers()
    sheet.refuse(
        (ratings > 0) & (ratings < 1) & ~anywhere(sheet.session, ratings > 1),
        lambda row: _all_below_one(sheet, row),
    )


def check_whole_sessions(sheet: Sheet) -> None:
    """Refuse what cannot be a session as it was run. The rows must be in order."""
    rows = np.arange(len(sheet))
    expected = rows - first_rows(sheet.session) + 1
    trial = sheet["trial"].numbers()
    sheet.refuse(trial < 1, lambda _: "trials count from 1 (to renumber them, use --column trial=trial)")
    sheet.refuse(
        trial != expected,
        lambda row: (
            f"trial {expected[row]} of {describe(sheet, row)} is missing "
            "(to discard an answer, keep its row and empty the response)"
        ),
    )
    sheet.refuse(
        (expected > 1) & np.roll(sheet["last"].equals(True), 1),
        lambda row: f"{describe(sheet, row)} goes on after the trial that is marked last",
    )
    # A spreadsheet pads a torn row with empty cells, and a rating of 65 may have become 6.
    logged = sheet["format"].filled
    sheet.refuse(
        ~logged & anywhere(group(sheet.session, sheet.source), logged),
        lambda _: "has no format, unlike the rows around it; if a power cut tore this row, delete it",
    )
    city_w = sheet.of_task(CITY_W)
    _check_blocks(city_w)
    _check_shares(city_w)
    _check_scale(city_w)


def check_no_repeats(sheet: Sheet, sessions: Codes) -> None:
    """Refuse a trial number that comes twice in one of these sessions."""
    first = first_rows(group(sessions, sheet["trial"].codes))
    sheet.refuse(
        first != np.arange(len(sheet)),
        lambda row: (
            f"trial {sheet['trial'][row]} of {describe(sheet, row)} is duplicated: "
            f"it is also in row {sheet.lines[first[row]]}"
        ),
    )


def name_piles(sheet: Sheet) -> Sheet:
    """Call each sort's two piles A and B, in the alphabetical order of their labels."""
    response = sheet["response"]
    sorted_rows = sheet["task"].equals(SORT) & response.filled
    foreign = sorted_rows & ~np.isin(response.values, LABELS)[response.codes]
    piles = np.zeros(len(sheet), dtype=np.intp)
    for session in np.unique(sheet.session[foreign]):
        rows = sorted_rows & (sheet.session == session)
        labels, positions = np.unique(response.values[response.codes[rows]], return_inverse=True)
        piles[rows] = positions + 1
        if len(labels) > len(LABELS):
            listed = ", ".join(map(repr, labels))
            raise CitywError(
                f"{sheet.place(int(piles.argmax()))}: a sort has two piles, but this has {listed}"
            )
    named = response.overlaid(Coded.of(piles, [None, *LABELS]))
    return replace(sheet, columns=sheet.columns | {"response": named})


def describe(sheet: Sheet, row: int) -> str:
    """Name a row's session."""
    return f"participant {sheet['participant'][row]!r} in {sheet['task'][row]}"


def _check_agreement(
    sheet: Sheet, name: str, groups: Codes, among: Mask | None, scope: str, flags: Mask | None = None
) -> None:
    first = first_rows(groups, among)
    values = sheet[name].codes if flags is None else flags
    sheet.refuse(
        values != values[first],
        lambda row: (
            f"{name} is {sheet[name][row]!r}, but {sheet[name][first[row]]!r} "
            f"for {scope} in {sheet.place(first[row])}"
        ),
    )


def _check_couplets(sheet: Sheet) -> None:
    """Each feature has one congruent and one incongruent partner, so a couplet is two pairs of opposites."""
    one, other = sheet["feature_1"], sheet["feature_2"]
    sheet.refuse(one.codes == other.codes, lambda row: f"both features are {one[row]!r}")
    couplets = group(sheet.session, sheet["couplet"].codes)
    # Each row twice over, once from the side of each feature.
    rows = np.arange(len(sheet)).repeat(2)
    both = np.column_stack([one.codes, other.codes])
    feature, partner, congruent = both.ravel(), both[:, ::-1].ravel(), sheet["congruent"].codes[rows]
    features = group(couplets[rows], feature)

    counts = np.bincount(features)
    new = first_rows(features) == np.arange(len(features))
    crowded = np.bincount(couplets[rows], new)[couplets[rows]] > 4
    if crowded.any():
        rarest = int(np.where(crowded, counts[features], len(features)).argmin())
        raise CitywError(
            f"{sheet.place(rows[rarest])}: with {one.values[feature[rarest]]!r}, "
            f"the couplet {sheet['couplet'][rows[rarest]]!r} has more than four features"
        )
    for given, implied in ((partner, congruent), (congruent, partner)):
        first = first_rows(group(features, given))
        clash = implied != implied[first]
        if clash.any():
            row, earlier = rows[clash.argmax()], rows[first[clash.argmax()]]
            raise CitywError(
                f"{sheet.place(row)}: features and congruent contradict row {sheet.lines[earlier]}"
            )


def _check_blocks(sheet: Sheet) -> None:
    """Models and tables take test block k to come after k study blocks."""
    block, study = sheet["block"].numbers(), sheet["phase"].equals(STUDY)
    step = 2 * block - study
    start = first_rows(sheet.session) == np.arange(len(sheet))
    advance = step - np.where(start, 0, np.roll(step, 1))
    # Study blocks may follow each other without a test, but no study block may be absent.
    allowed = (advance >= 0) & (advance <= np.where(study, 2, 1))
    sheet.refuse(
        ~allowed & anywhere(sheet.session, study),
        lambda row: (
            f"{sheet['phase'][row]} block {sheet['block'][row]} is out of order: "
            "study blocks count from 1, and test block k follows study block k"
        ),
    )


def _check_shares(sheet: Sheet) -> None:
    observed = sheet["observed"].numbers()
    share = np.where(sheet["congruent"].equals(True), observed, 1 - observed)
    first = first_rows(group(sheet.session, sheet["couplet"].codes), sheet["observed"].filled)
    sheet.refuse(
        abs(share - share[first]) > _ROUNDING,
        lambda row: (
            f"observed {observed[row]:g} gives the couplet {sheet['couplet'][row]!r} another "
            f"congruent share than row {sheet.lines[first[row]]} does"
        ),
    )


def _check_scale(sheet: Sheet) -> None:
    ratings = sheet[RATING].numbers()
    # Our own files are known to be on the right scale, and a person may well answer only 0 and 1.
    sheet.refuse(
        (ratings == 1) & ~sheet["format"].filled & ~anywhere(sheet.source, ratings > 1),
        lambda row: _all_below_one(sheet, row),
    )
    # A workbook stores a typed 75% as 0.75.
    sheet.refuse(
        (ratings > 0) & (ratings < 1) & ~anywhere(sheet.session, (ratings > 1) & (ratings % 1 > 0)),
        lambda row: (
            f"the rating {ratings[row]:g}, among whole numbers, may mean {100 * ratings[row]:g}%; "
            "write it as a whole number from 0 to 100"
        ),
    )


def _all_below_one(sheet: Sheet, row: int) -> str:
    return (
        f"the ratings of participant {sheet['participant'][row]!r} all lie between 0 and 1, "
        "but the scale is 0 to 100; if they are proportions, multiply them by 100"
    )
