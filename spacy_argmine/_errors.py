"""The one exception that stands for a user's mistake."""


class ArgmineError(ValueError):
    """Input that cannot be used. The message is one line: where, and why."""


class EncoderUnavailable(ArgmineError):
    """A pretrained encoder that is fetched by name could not be had."""
