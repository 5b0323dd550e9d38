"""Every word that a participant reads: the shared texts here, and each task's in its own file."""

from typing import TYPE_CHECKING

from pydantic import Field

from .sections import Section, Texts, Words, section_of
from .tasks import TASKS

if TYPE_CHECKING:

    class _TaskWordings(Section):
        """A table for each task. A type checker cannot follow the registry."""

else:
    _TaskWordings = section_of({task.section: task.wording_type for task in TASKS.values()})


class _SharedWording(Texts):
    """The texts that belong to no task."""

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
    timed_break: Words = "A short break\n\nPlease rest, and stay at the computer until the time is up."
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
    id_finished: Words = "{id} has finished\n\nThere is nothing to resume. A new person takes the next ID."
    id_withdrawn: Words = "{id} was withdrawn\n\nTheir data were deleted, and the ID cannot be used again."
    id_replaced: Words = "You typed {id}, whose place was taken by {replacement}."
    id_stopped: Words = "{id} stopped at {time} on {date}, with {trials} of the trials of {task} saved."
    id_interrupted: Words = "The last session was interrupted. If that person is still here, enter {id}."
    id_new: Words = "Start a session under this ID?"
    id_resuming: Words = "Resume this person's session?"
    how_to_mark: Words = "Press a number and then the space bar, or click an answer."
    how_to_start: Words = "Check the ID and start, then seat the participant. Backspace goes back."
    start: Words = "Start (Space)"
    back: Words = "Back"
    page_count: Words = "Page {page} of {pages}"
    how_to_go_back: Words = "Backspace goes back a page."
    resume: Words = "Resume this person's session"
    replace: Words = "Start a new person in their place, as {id}"
    other_id: Words = "Enter another ID"
    agree: Words = "I agree ({agree})"
    decline: Words = "I do not agree ({decline})"
    stop: Words = "Stop ({agree})"
    go_on: Words = "Continue ({next})"
    confirm: Words = "Confirm (Enter)"
    how_to_choose: Words = "Press the number of your answer, or click it."
    how_to_pick: Words = "Press the number of your answer or click it, then press Enter."
    how_to_type: Words = "Type your answer, then press Enter."
    how_to_enter_number: Words = "Type a number from {minimum} to {maximum}, then press Enter."
    line_full: Words = "There is no room for more. Press Enter, or shorten your answer."
    skip: Words = "Skip this question (Tab)"
    practice: Words = "Practice"
    pilot: Words = "Pilot run"
    space: Words = Field("Space", description="What to call the space bar.")


class Wording(_TaskWordings, _SharedWording):
    """What participants read. A page's first paragraph is its heading.

    {next}, {left}, {right}, {agree} and {decline} stand for the names of those keys.
    """
