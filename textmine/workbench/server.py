"""Starting and stopping the workbench."""

import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import uvicorn
from filelock import BaseFileLock

from textmine.errors import OptionError, ResourceError, option
from textmine.formats.overwriting import refuse_to_overwrite
from textmine.formats.terminologies.files import read_terminology
from textmine.ingest.reading import as_paths
from textmine.options.base import takes
from textmine.options.workbench import ServeOptions
from textmine.review.decision_file import DecisionFile
from textmine.runtime.files import take_lock, writing_to
from textmine.runtime.progress import log
from textmine.workbench.guard import LOOPBACK, AccessKeys, Guard
from textmine.workbench.routes import make_app
from textmine.workbench.session import Session

_SWITCH_INTERVAL = 0.0005  # seconds; at Python's usual pace, a lookup waits longer behind a running analysis
_PATIENCE = 0.5  # seconds in which a fault in the input ends the run before a browser is opened
_LAST_WORDS = 1.0  # seconds for which an open page can still learn why reading failed


@takes(ServeOptions)
def serve(source: Any, options: ServeOptions) -> None:
    """Review and explore a corpus in the browser. This prints an address, and returns when it is interrupted.

    The server can be reached only from this computer, and only with the key in that address.
    """
    with suppress(KeyboardInterrupt), running(source, options) as (session, keys):
        session.loading.finished.wait(_PATIENCE)
        if not session.loading.error:
            print(keys.address, flush=True)
            log.info("Decisions are saved in %s. Stop with Ctrl-C.", options.decisions)
            if not options.no_browser:  # a browser for the terminal would not return
                threading.Thread(target=webbrowser.open, args=(keys.launch_address,), daemon=True).start()
            while not session.loading.error:
                time.sleep(0.25)
            time.sleep(_LAST_WORDS)
        raise session.loading.error


@contextmanager
def running(source: Any, options: ServeOptions) -> Iterator[tuple[Session, AccessKeys]]:
    """A server on threads of its own, for the time of the block."""
    _check_files(source, options)
    with ExitStack() as stack:
        stack.callback(_lock_as_only_server(options.decisions.expanduser()).release)
        stack.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(_SWITCH_INTERVAL)
        listener = stack.enter_context(_listen(options.port))
        keys, session = AccessKeys(listener.getsockname()[1]), Session(source, options)
        stack.callback(session.close)
        app = Guard(make_app(session), keys)
        quiet: dict[str, Any] = {"log_config": None, "access_log": False, "server_header": False}
        config = uvicorn.Config(app, lifespan="off", ws="none", timeout_graceful_shutdown=3, **quiet)
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        stack.callback(thread.join)
        stack.callback(setattr, server, "should_exit", True)
        yield session, keys


def _check_files(source: Any, options: ServeOptions) -> None:
    """Say what is wrong with these files now, rather than after the corpus has been read."""
    refuse_to_overwrite(options.decisions, filter(None, [*(as_paths(source) or ()), options.terminology]))
    DecisionFile(options.decisions).read()
    if options.terminology:
        read_terminology(options.terminology)


def _lock_as_only_server(decisions: Path) -> BaseFileLock:
    target = decisions.resolve()
    advice = f"Use that one, stop it, or name another file with {option('decisions')}."
    refusal = OptionError(f"Another workbench is already saving decisions in {decisions}. {advice}")
    with writing_to(decisions):
        return take_lock(target.with_name(f".{target.name}.serving"), refusal)


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        advice = f"Choose another with {option('port')}, or leave that out."
        raise ResourceError(f"Cannot listen on port {port}: it is in use or not allowed. {advice}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each small answer would wait 40 ms
    return listener
