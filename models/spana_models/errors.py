"""The error that a user can put right."""


class InputError(ValueError):
    """Bad input or an impossible request. The message names the cause and is shown to the user as it is."""
