"""The errors that are expected. Each message names the place, the cause and the remedy."""


class InputError(Exception):
    """Bad input or usage. The run stops with nothing changed, and the command exits 2."""


class PastLimit(InputError):
    """Input that is larger or deeper than a stated limit."""


class FileFault(Exception):
    """One file cannot be used. Its item is held and the run goes on."""


class ModelUnavailable(Exception):
    """A model cannot be fetched or loaded. What needed it waits, and the run says why."""
