"""Write many files at once, in forks of this process."""

import gc
import multiprocessing
import operator
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TypeVar

Item = TypeVar("Item")


def on_all_cores(write: Callable[[Item], object], items: Sequence[Item], least_each: int) -> None:
    """Call `write` for every item. It must be safe to repeat, and its value is lost.

    A process is started only for `least_each` items or more. The share of one that fails is done
    again here, so an error is raised as it would be without forks.
    """
    processes = min(_cores(), len(items) // least_each)
    if processes > 1:
        with _in_forks(write, [items[first::processes] for first in range(processes)]):
            return
    for item in items:
        write(item)


def meanwhile(write: Callable[[], object]) -> AbstractContextManager[None]:
    """As `on_all_cores`, for one task beside the work in a `with` block."""
    if _cores() > 1:
        return _in_forks(operator.call, [[write]])
    write()
    return nullcontext()


@contextmanager
def _in_forks(write: Callable[[Item], object], shares: list[Sequence[Item]]) -> Iterator[None]:
    context = multiprocessing.get_context("fork")
    forks = [context.Process(target=_work, args=(write, own), daemon=True) for own in shares]
    for fork in forks:
        fork.start()
    try:
        yield
    finally:
        for fork in forks:
            fork.join()
    for share, fork in zip(shares, forks, strict=True):
        for item in share if fork.exitcode else ():
            write(item)


def _cores() -> int:
    """A fork is safe only on Linux, and not beside other threads, such as Formgrader's."""
    if sys.platform != "linux" or threading.active_count() > 1:
        return 1
    return min(len(os.sched_getaffinity(0)), 8)


def _work(write: Callable[[Item], object], share: Sequence[Item]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Searching what was inherited for garbage would copy it, and take a sixth of the time.
    gc.freeze()
    gc.set_threshold(50_000)
    parent = os.getppid()
    try:
        for item in share:
            if os.getppid() == parent:
                write(item)
    except Exception:
        sys.exit(1)
