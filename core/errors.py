"""The errors that are meant for the person at the keyboard."""


class InputError(Exception):
    """Something that the user can put right. The message names the cause and the remedy."""


class NotAllowedError(InputError):
    """The person's role does not allow the action."""
