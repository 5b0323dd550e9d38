"""Every word that a participant reads. A page's first paragraph is its heading."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from .designs.settings import Section

KEY_PLACEHOLDERS = ("next", "left", "right", "agree", "decline")
_PLACEHOLDER = re.compile(r"\{(\w*)\}")

Words = Annotated[str, AfterValidator(lambda text: text.replace("\r\n", "\n").replace("\t", " ").strip())]


def fill(text: str, **values: object) -> str:
    """Put values into their placeholders, and leave every other brace alone."""
    return _PLACEHOLDER.sub(lambda match: str(values.get(match[1], match[0])), text)


class Texts(Section):
    """A table of texts. Each may use the key names, and the placeholders that its default uses."""

    @model_validator(mode="after")
    def _placeholders_are_known(self) -> Self:
        for name in self.model_fields_set:
            text, default = getattr(self, name), type(self).model_fields[name].default
            if isinstance(text, str):
                known = [*_PLACEHOLDER.findall(default), *KEY_PLACEHOLDERS]
                if unknown := set(_PLACEHOLDER.findall(text)).difference(known):
                    choices = ", ".join(f"{{{word}}}" for word in dict.fromkeys(known))
                    raise ValueError(f"{name} cannot use {{{min(unknown)}}}: choose from {choices}")
        return self


class TaskWording(Texts):
    """What every task says before its first trial, and after the last task of the sitting."""

    instructions: Words = ""
    check: Words = ""
    check_options: tuple[Words, ...] = ()
    check_answer: int = 1
    debrief: Words = ""

    @model_validator(mode="after")
    def _check_can_be_passed(self) -> Self:
        if self.check and not 1 <= self.check_answer <= len(self.check_options) <= 4:
            raise ValueError("check_answer must be the number of one of up to four check_options")
        return self


class CityWWording(TaskWording):
    """City W. The question is in Heit's words."""

    instructions: Words = (
        "People in City W\n\n"
        "You will see descriptions of people who live in City W, a city located in Illinois.\n\n"
        "Before the first descriptions, and again after each set, you will be asked how likely it is that "
        "a person from City W has a certain characteristic.\n\n"
        "Answer from 0% (certainly not) to 100% (certainly). If you are unsure, give your best guess."
    )
    check: Words = Field(
        "What does a high percentage mean in your answers?",
        description='The comprehension check. "" leaves it out.',
    )
    check_options: tuple[Words, ...] = (
        "I like the person",
        "The person probably has the characteristic",
        "The person probably lacks the characteristic",
    )
    check_answer: int = Field(2, description="The number of the right option, from 1.")
    debrief: Words = (
        "About the people in City W\n\n"
        "Some descriptions agreed with what most of us expect, and others did not. "
        "Your answers show how people weigh what they already believe against what they see."
    )
    given: Words = "Consider a person from City W with the following characteristic:"
    asked: Words = "How likely is it that this person would also have this characteristic?"
    how_to_rate: Words = "Type a number or click the scale, then press Enter. Backspace corrects."
    out_of_range: Words = "Please give a whole number from 0 to 100."
    practice_given: Words = "owns a bicycle"
    practice_asked: Words = "was born in the summer"
    description: Words = "A person from City W:"
    study: Words = (
        "Descriptions: set {block} of {blocks}\n\n"
        "You will now see {count} people from City W, one at a time. Read each description carefully.\n\n"
        "The descriptions move on by themselves."
    )
    test: Words = (
        "Questions: set {block} of {blocks}\n\nYou will now answer {count} questions about people in City W."
    )


class AnimalsWording(TaskWording):
    """The animals. Learning is incidental: nothing up to `study` may hint at correlations or at the test."""

    instructions: Words = (
        "Visual memory\n\n"
        "This is a study of visual memory. You will see pictures of imaginary animals, one at a time.\n\n"
        "Look at each picture carefully for as long as it is on the screen. "
        "The pictures move on by themselves."
    )
    check: Words = "What should you do while a picture is on the screen?"
    check_options: tuple[Words, ...] = (
        "Press a key quickly",
        "Write down what I see",
        "Look at it carefully",
    )
    check_answer: int = 3
    debrief: Words = (
        "About the visual memory task\n\n"
        "Some features of the animals always went together. We called this a memory task, and did not "
        "mention the test, because we study whether people pick up such patterns without looking for them."
    )
    study: Words = "Pictures: round {block} of {blocks}\n\nYou will now see {count} pictures."
    test: Words = (
        "Which animal is most similar?\n\n"
        "You will now see {count} pairs of animals, with some parts blacked out. In each pair, choose the "
        "animal that is most similar to those that you have studied.\n\n"
        "Press {left} for the left one and {right} for the right one. If unsure, give your best guess."
    )
    practice: Words = "Which number is larger?"
    question: Words = "Which animal is most similar to those that you studied?"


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


class SixTypesWording(TaskWording):
    """The six types."""

    instructions: Words = (
        "Two kinds of animal\n\n"
        "You will see imaginary animals, one at a time. Each belongs to kind A or to kind B. "
        "Press {left} for kind A and {right} for kind B.\n\n"
        "At first you will have to guess. After each answer you will see the right one, so you can learn. "
        "The task ends early once you keep getting them all right."
    )
    check: Words = "How can you find out which kind an animal belongs to?"
    check_options: tuple[Words, ...] = (
        "From the order of the pictures",
        "From the feedback after each answer",
        "There is no way to find out",
    )
    check_answer: int = 2
    study: Words = "Round {block} of at most {blocks}\n\nPress {left} for kind A and {right} for kind B."
    question: Words = "Which kind is this animal?"
    category: Words = "Kind {label}"
    correct: Words = "Correct. This is kind {label}."
    wrong: Words = "Wrong. This is kind {label}."


class Wording(Texts):
    """What participants read. A page's first paragraph is its heading.

    {next}, {left}, {right}, {agree} and {decline} stand for the names of those keys.
    """

    consent: Words = Field(
        "Taking part\n\n"
        "In this study you will look at descriptions or pictures and answer questions about them. "
        "Your answers and their timing are stored under a code, not under your name.\n\n"
        "Taking part is voluntary. You may stop at any time without giving a reason, and you may ask the "
        "experimenter to delete your answers.\n\n"
        "Do you agree to take part?",
        description='Put your approved text here. A line of --- starts a new page. "" leaves it out.',
    )
    debrief: Words = (
        "About this study\n\n"
        "This study is about how people learn from examples. All the examples that you saw were made up. "
        "The experimenter will gladly answer your questions.\n\n"
        "Please do not discuss the study with anyone who may take part later."
    )
    end: Words = "Thank you\n\nThat is the end. Please tell the experimenter that you have finished."
    declined: Words = "Thank you\n\nNothing has been stored. Please tell the experimenter."
    next_task: Words = "Part {part} of {parts}\n\nThe next part is a different task. Take a short rest first."
    resumed: Words = "Welcome back\n\nYour answers so far are saved. You will go on from where you stopped."
    check_failed: Words = "Not quite\n\nPlease read the instructions once more."
    quit: Words = "Stop the session?\n\nEvery answer so far is saved, and the session can be resumed later."
    cannot_save: Words = (
        "Please call the experimenter\n\n"
        "{file} cannot be saved: {cause}.\n\n"
        "If it is open in Excel, close it. If the disk is full, make room. Then continue: nothing is lost."
    )
    ask_id: Words = "Participant ID"
    how_to_enter_id: Words = "Type the ID from the roster, not a name, then press Enter."
    next_free: Words = "Next on the roster: {ids}"
    id_used: Words = "{id} has started before\n\nResume only if the same person is at this computer now."
    resume: Words = "Resume this person's session"
    replace: Words = "Start a new person in their place, as {id}"
    other_id: Words = "Enter another ID"
    agree: Words = "I agree ({agree})"
    decline: Words = "I do not agree ({decline})"
    stop: Words = "Stop ({agree})"
    go_on: Words = "Continue ({next})"
    confirm: Words = "Confirm (Enter)"
    how_to_choose: Words = "Press the number of your answer, or click it."
    practice: Words = "Practice"
    pilot: Words = "Pilot run"
    space: Words = Field("Space", description="What to call the space bar.")
    city_w: CityWWording = Field(default_factory=CityWWording)
    animals: AnimalsWording = Field(default_factory=AnimalsWording)
    sort: SortWording = Field(default_factory=SortWording)
    six_types: SixTypesWording = Field(default_factory=SixTypesWording)
