"""The `boardsat` command."""

import signal
import sys

from ._native import run_program


def main() -> int:
    """Runs the program on this process's arguments."""
    # Until the program sets its own handler, Ctrl-C must end it. Python's would wait for it.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_program(["boardsat", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
