"""The reasons why an ID that was used cannot simply start. The window makes an offer for each."""

from ...stimuli.errors import CitywError
from .places import Stop


class AlreadyUsedError(CitywError):
    """The ID cannot start these tasks afresh. Unless a subclass says otherwise, it has finished them."""

    def __init__(self, participant: str, message: str) -> None:
        super().__init__(message)
        self.participant = participant


class WithdrawnError(AlreadyUsedError):
    """The ID's data were deleted."""


class InterruptedSessionError(AlreadyUsedError):
    """The ID has a session to resume."""

    def __init__(self, stop: Stop) -> None:
        advice = "add --resume to go on with the same person, or use another ID"
        super().__init__(stop.participant, f"{stop.participant} has already started. {stop}: {advice}")
        self.stop = stop


class ReplacedError(AlreadyUsedError):
    """Someone has taken the ID's place, and their answers must not go into its files."""

    def __init__(self, participant: str, successor: str, message: str) -> None:
        super().__init__(participant, message)
        self.successor = successor
