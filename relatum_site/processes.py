"""Child processes that are started again when they die, and that end with their parent."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from django.conf import settings

log = logging.getLogger(__name__)
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_STOP_SECONDS = 10


@dataclass
class Child:
    """A `relatum` command that calls `end_with_parent`."""

    arguments: list[str]
    stop_signal: signal.Signals = signal.SIGTERM
    descriptors: tuple[int, ...] = ()
    process: subprocess.Popen[bytes] = field(init=False)

    def start(self) -> None:
        paths = [str(Path(__file__).resolve().parent.parent), os.environ.get("PYTHONPATH", "")]
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "relatum_site", *self.arguments],
            env={
                **os.environ,
                "PYTHONPATH": os.pathsep.join(filter(None, paths)),
                "RELATUM_DATA_DIR": str(settings.DATA_DIR),
                "SUPERVISED_BY": f"{os.getpid()} {self.stop_signal.value}",
            },
            pass_fds=self.descriptors,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,  # All log to standard error; this is only banners.
        )


def end_with_parent() -> bool:
    """A killed parent's children must not keep its port. Return whether there is a parent."""
    if not (supervisor := os.environ.pop("SUPERVISED_BY", "")):
        return False
    parent, stop_signal = map(int, supervisor.split())

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os.kill(os.getpid(), stop_signal)
        time.sleep(_STOP_SECONDS)  # A child that is still starting can miss the signal.
        os.kill(os.getpid(), signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()
    return True


@contextmanager
def supervised(children: Sequence[Child]) -> Iterator[None]:
    """Any signal to stop raises `KeyboardInterrupt` in the block, once."""
    stopping = threading.Event()
    watcher = threading.Thread(target=_restart_the_dead, args=(children, stopping), daemon=True)

    def interrupt(*_: object) -> None:
        if not stopping.is_set():
            stopping.set()
            raise KeyboardInterrupt

    for number in _STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # As by nohup.
            signal.signal(number, interrupt)
    started = []
    try:
        for child in children:
            child.start()
            started.append(child)
        watcher.start()
        yield
    finally:
        stopping.set()
        if watcher.is_alive():
            watcher.join()
        _stop(started)


def wait_for_interrupt() -> None:
    """Ctrl-C is then a normal end."""
    with suppress(KeyboardInterrupt):
        while True:
            time.sleep(3600)


def _restart_the_dead(children: Sequence[Child], stopping: threading.Event) -> None:
    while not stopping.wait(1):
        for child in children:
            if (code := child.process.poll()) is not None and not stopping.is_set():
                name = " ".join(child.arguments)
                log.warning("`relatum %s` stopped (code %s). Starting it again.", name, code)
                with suppress(OSError):  # Short of memory or processes: try in a second.
                    child.start()


def _stop(children: Sequence[Child]) -> None:
    for child in children:
        child.process.send_signal(child.stop_signal)
    for child in children:
        try:
            child.process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            child.process.kill()
            child.process.wait()


def workers(*options: str) -> list[Child]:
    """One for each queue. SIGQUIT abandons a running job at once; the sweep sends it again."""
    return [
        Child(["worker", f"--queue={queue}", *options], signal.SIGQUIT)
        for queue in ("quick", "long")
    ]
