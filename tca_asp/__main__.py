"""The `tca` command's process: how it starts and how it ends."""

import gc
import os
import signal
import sys


def main() -> None:
    # Nothing here gains from a pool of BLAS threads, and starting one slows every command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # Importing makes many objects and no garbage.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if (
        sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN
    ):  # As by nohup.
        signal.signal(signal.SIGHUP, _hang_up)
    try:
        from tca_asp.cli.app import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = 130
    except ImportError as error:  # Python's own status for this is 1, which means "no".
        print(f"tca: internal error: the installation is broken: {error}", file=sys.stderr)
        status = 4
    # A solver that ignores interrupts may still be running in a thread: do not wait for it.
    os._exit(status)


def _hang_up(number: int, _: object) -> None:
    """A closing terminal may send its signal twice, and the second must not stop the tidying."""
    signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


if __name__ == "__main__":
    main()
