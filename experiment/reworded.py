"""The default texts that changed after format 1. Each counts as the same setting as the text before it."""

# Some pairs differ only in the land or the sky, so the test asks about the picture.
PICTURE_TEST = (
    "Which picture is most similar?\n\n"
    "You will now see {count} pairs of pictures. In each pair, choose the picture that is most similar "
    "to those that you have studied. Look at the whole picture: the animal, the land and the sky.\n\n"
    "Some parts are covered in grey, with a question mark. Judge by the parts that you can see.\n\n"
    "Press {left} for the left one and {right} for the right one. If unsure, give your best guess."
)
PICTURE_QUESTION = "Which picture is most similar to those that you studied?"
NUMBERED_PERSON = "Person {number} of {count} from City W:"

# These were true of black masks, which are no longer drawn.
_UNTRUE = {
    (
        "Which animal is most similar?\n\n"
        "You will now see {count} pairs of animals, with some parts blacked out. In each pair, choose the "
        "animal that is most similar to those that you have studied.\n\n"
        "Press {left} for the left one and {right} for the right one. If unsure, give your best guess."
    ): PICTURE_TEST,
    "Which animal is most similar to those that you studied?": PICTURE_QUESTION,
}
FORMER_TEXTS = {new: old for old, new in _UNTRUE.items()} | {NUMBERED_PERSON: "A person from City W:"}


def corrected(text: str) -> str:
    """Return today's default for an old one that is untrue of the drawings, and any other text as it is."""
    return _UNTRUE.get(text, text)
