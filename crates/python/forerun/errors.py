"""The exceptions that forerun raises. Their messages are those of the command."""


class Error(Exception):
    """Any error of forerun's."""


class InputError(Error, ValueError):
    """A file, an array or an argument was refused."""


class SpecError(InputError):
    """A spec has a mistake. The message shows its line."""


class FolderError(Error):
    """The results' folder could not be used or written."""


class AlgorithmError(Error):
    """An algorithm or a metric failed. If it raised an exception, that is the `__cause__`."""
