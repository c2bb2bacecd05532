"""A running kernel, and the ordinary way to start one, which works on every system."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import psutil

if TYPE_CHECKING:
    from jupyter_client.kernelspec import KernelSpec

# In the scratch folder. It says why a kernel did not start.
LOG = "kernel.log"


# In Jupyter's format.
Message = dict[str, Any]


class Channel(Protocol):
    """Carries Jupyter's messages to and from a kernel."""

    def send(self, kind: str, content: dict[str, Any]) -> str:
        """Returns the request's id."""

    def receive(self, seconds: float) -> Iterator[tuple[Message, int]]:
        """Wait that long at most. Each message comes with its size in bytes."""


@dataclass(frozen=True)
class Kernel:
    pid: int
    line: Channel
    interrupt: Callable[[], object]
    # Asked of a dead kernel: whether it was killed from outside, as when memory runs out.
    was_killed: Callable[[], bool]


class Kernels(Protocol):
    @property
    def folder(self) -> Path:
        """Where to make scratch folders."""

    def start(
        self, scratch: Path, folder: Path, spec: "KernelSpec | None"
    ) -> AbstractContextManager[Kernel]:
        """A kernel that works in `folder`. With no `spec` it runs this Python."""


def kernel_environment(purpose: str) -> dict[str, str]:
    # The cores are shared out between students, and a pool of threads would not survive a fork.
    pools = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
    return dict.fromkeys(pools, "1") | {
        "LOKY_MAX_CPU_COUNT": "2",
        "NBGRADER_EXECUTION": purpose,
        # Or a set of strings would have another order on each run.
        "PYTHONHASHSEED": "0",
    }


@dataclass(frozen=True)
class OrdinaryKernels:
    folder: Path
    # nbgrader's word: "autograde" or "validate".
    purpose: str

    @contextmanager
    def start(self, scratch: Path, folder: Path, spec: "KernelSpec | None") -> Iterator[Kernel]:
        # Not at the top, since the warm process is started before anything slow is imported.
        from jupyter_client.kernelspec import KernelSpecManager
        from jupyter_client.manager import KernelManager

        from course_lib.grading.running.sockets import connect

        home = Path(spec.resource_dir) if spec else None
        manager = KernelManager(
            kernel_name=home.name if home else "python3",
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[str(home.parent)] if home else []),
            connection_file=str(scratch / "kernel.json"),
        )
        with (scratch / LOG).open("wb") as log:
            manager.start_kernel(
                cwd=str(folder),
                env=os.environ | kernel_environment(self.purpose),
                extra_arguments=[] if spec else ["--HistoryManager.hist_file=:memory:"],
                stdout=subprocess.DEVNULL,
                stderr=log,
            )
        process = manager.provisioner.process  # type: ignore[union-attr]
        pid = process.pid

        def was_killed() -> bool:
            return sys.platform != "win32" and process.poll() == -signal.SIGKILL

        try:
            with connect(manager.get_connection_info()) as line:
                yield Kernel(pid, line, manager.interrupt_kernel, was_killed)
        finally:
            with suppress(psutil.Error):
                for child in psutil.Process(pid).children(recursive=True):
                    child.kill()
            manager.shutdown_kernel(now=True)
