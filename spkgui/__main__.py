"""A command goes to the command line; none opens the window."""

import gc
import os
import sys


def _run() -> int:
    if getattr(sys, "frozen", False):
        import multiprocessing

        multiprocessing.freeze_support()  # the Lab's worker processes start the bundle's own executable
    # The matrices are small: more BLAS threads only get in the way of ours. This must come before numpy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from spkgui.cli.parser import parse

    options = parse(sys.argv[1:])
    if options.command is None:
        gc.disable()  # imports make much and drop nothing. `run_window` turns it on again.
        from spkgui.gui.app import run_window

        return run_window(options.library)
    from spkgui.cli.run import run_command

    return run_command(options)


def main() -> int:
    try:
        return _run()
    except KeyboardInterrupt:
        # Results are flushed and changes committed as they are made, so there is no need to wait for other threads.
        os._exit(130)


if __name__ == "__main__":
    sys.exit(main())
