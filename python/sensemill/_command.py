"""The `sensemill` command."""

import os
import signal
import sys

from sensemill import _native


def main() -> int:
    # Python's own handler would wait until the command returned.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(sys.argv, os.path.abspath(sys.argv[0]))
