"""forerun's compiled code and its command. They stand apart from `forerun`, so that the command needs no numpy."""

import os
import signal
import sys

from . import _native

LIBRARY: str = _native.__file__


def main() -> int:
    """Run the command that `sys.argv` names, and return its exit code."""
    # Python's own handler would wait for the command to end.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(os.path.abspath(sys.argv[0]), LIBRARY, sys.argv)
