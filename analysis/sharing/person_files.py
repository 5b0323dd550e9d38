"""The files of an export that are about people, from which `analyze` accounts for everyone again."""

from collections.abc import Mapping

import pandas as pd

from ...experiment.storage.records import Answers, Entry, Notes


def person_files(
    ids: Mapping[str, str],
    subjects: Mapping[str, str],
    details: pd.DataFrame,
    by_hand: Mapping[str, str],
    withdrawn: int,
) -> dict[str, str]:
    """Return the chosen details, the exclusions without dates or notes, and a nameless mark for each withdrawal."""
    files = {f"data/withdrawal-{number}.withdrawn": "" for number in range(1, withdrawn + 1)}
    rows = details.astype(object).where(details.notna(), None).to_dict("index")
    for old, new in ids.items():
        stem = f"data/subject-{subjects[old]}"
        if row := rows.get(old):
            answers = {str(name): value for name, value in row.items()}
            files[stem + Answers.ending] = Answers(participant=new, answers=answers).to_text()
        if old in by_hand:
            entry = Entry(action="exclude", text=by_hand[old], time=None)
            files[stem + Notes.ending] = Notes(participant=new, entries=[entry]).to_text()
    return files
