"""How the command starts and ends. Its arguments and its work are in ``cli``."""

import io
import os
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, suppress

from matrices import MatrixError
from regression.cli.arguments import parse_arguments


def main(arguments: list[str] | None = None) -> int:
    # If standard error is closed, print would send messages to standard output in its place.
    with redirect_stderr(sys.stderr or io.StringIO()), _exit_on_signals():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions
        try:
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(errors="backslashreplace")
            run, options = parse_arguments(sys.argv[1:] if arguments is None else arguments)
            run(options)
        except BrokenPipeError:  # as with | head
            return 1
        except (MatrixError, OSError) as error:
            print("error:", _describe_error(error), file=sys.stderr)
            return 1
        except KeyboardInterrupt:
            return 128 + signal.SIGINT
        finally:
            _flush_or_discard_output()
    return 0


def _describe_error(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


def _flush_or_discard_output() -> None:
    """Python flushes once more as it exits, and would report a closed pipe or a full disk."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def _exit_on_signals() -> Iterator[None]:
    """Make a termination signal raise SystemExit, so that temporary files are removed."""
    previous_handlers = {}
    with suppress(ValueError):  # only the main thread can handle signals
        for number in signal.Signals:
            is_termination_signal = number.name in ("SIGTERM", "SIGHUP", "SIGBREAK")
            if (
                is_termination_signal and signal.getsignal(number) == signal.SIG_DFL
            ):  # nohup ignores one
                previous_handlers[number] = signal.signal(
                    number, lambda number, _: sys.exit(128 + number)
                )
    try:
        yield
    finally:
        for number, handler in previous_handlers.items():
            signal.signal(number, handler)


if __name__ == "__main__":
    sys.exit(main())
