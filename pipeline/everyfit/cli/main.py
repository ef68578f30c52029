"""The process around a command: messages, Ctrl-C and the exit status."""

import gc
import logging
import os
import sys
import threading
import traceback
import warnings
from contextlib import suppress
from typing import NoReturn

from everyfit.errors import EveryfitError, command_line

BAD_INPUT, CRASHED, INTERRUPTED, BROKEN_PIPE = 2, 70, 130, 141
log = logging.getLogger("everyfit")


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)  # looked up now, as a progress bar replaces it


def invoke(args: list[str]) -> int:
    """Run a command and return its exit status."""
    from everyfit.cli.commands import app

    messages = _Messages()
    log.addHandler(messages)
    log.setLevel(logging.INFO)
    try:
        with warnings.catch_warnings(), command_line():
            warnings.showwarning = lambda message, *_: log.warning("%s", message)
            app(args, prog_name="everyfit")
    except SystemExit as end:
        return int(end.code or 0)
    except EveryfitError as error:
        print(f"Error: {error}", file=sys.stderr)
        return BAD_INPUT
    finally:
        log.removeHandler(messages)
    return 0


def main() -> NoReturn:
    # Start-up is most of a short command. Numpy would start idle threads, and collections would scan
    # the modules again and again as they load.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000, 20, 100)
    status = [CRASHED]

    def work() -> None:
        try:
            status[0] = invoke(sys.argv[1:])
            sys.stdout.flush()
        except BrokenPipeError:
            status[0] = BROKEN_PIPE
        except BaseException:
            traceback.print_exc()

    # The main thread only waits, so it hears Ctrl-C even during a compile. The store survives a sudden end.
    worker = threading.Thread(target=work, daemon=True)
    try:
        worker.start()
        while worker.is_alive():
            worker.join(0.2)
    except KeyboardInterrupt:
        resumes = sys.argv[1:2] in (["run"], ["design"])
        show_cursor = "\x1b[?25h\n" if os.isatty(2) else ""
        with suppress(OSError):
            os.write(2, f"{show_cursor}Interrupted.{' The same command finishes the run.' * resumes}\n".encode())
        os._exit(INTERRUPTED)
    if status[0]:
        with suppress(OSError):
            sys.stderr.flush()
        os._exit(status[0])  # after a failure, a library's own clean-up may wait for what is gone
    gc.freeze()  # so that the interpreter does not walk every object on its way out
    sys.exit(status[0])
