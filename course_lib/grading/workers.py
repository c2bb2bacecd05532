"""Grade submissions side by side, in processes that end when the grader does."""

import json
import multiprocessing
import os
import shutil
import signal
import sys
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from course_lib.errors import InputError
from course_lib.grading.classroom.answers import answers_in
from course_lib.grading.classroom.files import write_text
from course_lib.grading.classroom.listing import file_digests
from course_lib.grading.classroom.result_table import StoredResult
from course_lib.grading.one_student import Grader

# A fork spares each worker the import of nbgrader. Only on Linux is it safe.
_START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_grader: Grader


class Job(NamedTuple):
    student: str
    # By path within the attempt, oldest first.
    files: dict[str, Path]
    # The digests of those that are not notebooks.
    other_files: list[str]
    timestamp_file: Path
    # Where the record keeps its copy of the graded notebooks.
    graded_folder: Path


class JobDone(NamedTuple):
    student: str
    # None after a fault that may lie with the machine, so that the next run tries again.
    result: StoredResult | None
    untouched: Sequence[str] = ()
    fault: str = ""


def default_jobs(memory_bytes: int) -> int:
    """One for each core, as far as memory would stretch if half of them reached the limit."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return max(1, min(cores, 32, 2 * psutil.virtual_memory().total // memory_bytes))


def grade_all(grader: Grader, work: Sequence[Job], jobs: int) -> Generator[JobDone, None, None]:
    """Results as they come. Closing the iterator stops the work at once."""
    context = multiprocessing.get_context(_START_METHOD)
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(min(jobs, len(work)), context, _start, (grader,)) as pool:
        try:
            for future in as_completed([pool.submit(_grade, each) for each in work]):
                yield future.result()
        except BrokenProcessPool:
            raise InputError(
                "A grading process was killed, perhaps because memory ran out. What was graded is "
                "kept: run the command again, with fewer --jobs."
            ) from None
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                _stop(worker.pid)
            raise


def _start(grader: Grader) -> None:
    global _grader
    _grader = grader
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow_parent, daemon=True).start()


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        _stop(os.getpid())


def _stop(worker: int | None) -> None:
    """An ordinary kernel is the worker's child. A forked one ends when its keeper sees us go."""
    with suppress(psutil.NoSuchProcess):
        for process in (*psutil.Process(worker).children(recursive=True), psutil.Process(worker)):
            process.kill()


def _grade(job: Job) -> JobDone:
    try:
        marked = _grader.mark(job.files)
        shutil.rmtree(job.graded_folder, ignore_errors=True)
        for name, text in marked.notebooks.items():
            write_text(job.graded_folder / f"{name}.ipynb", text)
        if not marked.unreadable:
            stamp = (
                {job.timestamp_file.name: job.timestamp_file} if job.timestamp_file.exists() else {}
            )
            _grader.save(marked, job.files | stamp, job.student)
    except Exception as error:
        return JobDone(
            job.student, None, fault=str(error) if isinstance(error, OSError) else repr(error)
        )
    cells = {name: json.loads(text)["cells"] for name, text in marked.notebooks.items()}
    result = StoredResult(
        unreadable=marked.unreadable,
        notes=marked.notes,
        flags=marked.flags,
        traces=marked.traces,
        notebooks=file_digests(job.graded_folder, [f"{name}.ipynb" for name in marked.notebooks]),
        scores=marked.scores,
        held=marked.held,
        rulings=marked.rulings,
        answers=answers_in(cells, job.other_files),
    )
    return JobDone(job.student, result, marked.untouched)
