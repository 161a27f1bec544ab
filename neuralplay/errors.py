"""The one error that is the user's to mend."""


class InputError(ValueError):
    """Something that the user gave cannot be used. The message says why, in plain words."""
