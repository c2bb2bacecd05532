"""The grader's side of the warm process: start it, say what to load, and ask it for kernels."""

import json
import os
import pickle
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Client, Connection
from multiprocessing.reduction import send_handle
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from course_lib.grading.running.faults import MachineError
from course_lib.grading.running.kernels import Channel, Kernel, kernel_environment
from course_lib.grading.running.pipes import PipeLine, open_pipes

if TYPE_CHECKING:
    from jupyter_client.kernelspec import KernelSpec

# All that confined code sees of the instructor's environment.
_HARMLESS = (
    "PATH HOME USER LOGNAME LANG LANGUAGE LC_ALL LC_CTYPE TZ LD_LIBRARY_PATH VIRTUAL_ENV "
    "CONDA_PREFIX PYTHONHOME PYTHONPATH PYTHONUSERBASE PYTHONNOUSERSITE PYTHONUTF8"
)
_IMPORT = re.compile(r"^\s*(?:from +([\w.]+) +)?import +(\([^)]*\)|[^#;\n]*)", re.MULTILINE)
# Importing these starts no thread and touches no device.
_FORK_SAFE = {
    *("course_lib", "ipywidgets", "joblib", "matplotlib", "networkx", "numpy", "pandas", "PIL"),
    *("pytest", "scipy", "seaborn", "skimage", "sklearn", "statsmodels", "sympy", "unittest"),
}
# This process's keeper, by the folder of the warm process.
_keepers: dict[Path, Connection] = {}


@dataclass(frozen=True)
class Preparation:
    memory_bytes: int
    confined: bool
    secrets: tuple[Path, ...]
    # The prefixes of kernels other than this Python's.
    installations: tuple[Path, ...]


@dataclass(frozen=True)
class Launch:
    scratch: Path
    folder: Path
    # For a kernel other than this Python's, which is confined but gains nothing from the fork.
    command: list[str]
    environment: dict[str, str]


class WarmProcess:
    """Begins to load as soon as it is made, and ends with the `with` block or with this process."""

    def __init__(self, confined: bool, notebooks: Iterable[Path]) -> None:
        self.prepared = False
        self.folder = Path(tempfile.mkdtemp(prefix="grade-"))
        visible = _HARMLESS.split() if confined else os.environ
        environment = {name: os.environ[name] for name in visible if name in os.environ}
        environment |= kernel_environment("autograde")
        if confined:
            # With no network, `!pip install` would spend its cell's time on trying again.
            environment["PIP_NO_INDEX"] = "1"
        environment["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(str(self.folder / "warm"))
            listener.listen(1024)
            command = [sys.executable, "-m", "course_lib.grading.running.warm"]
            self.process = subprocess.Popen(
                [*command, str(listener.fileno()), self.folder, *imports_in(notebooks)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                cwd=self.folder,
                env=environment,
                pass_fds=[listener.fileno()],
                # Out of reach of Ctrl-C, so that it is there to clear up afterwards.
                start_new_session=True,
            )

    def prepare(self, preparation: Preparation) -> "ForkedKernels":
        assert self.process.stdin
        # If it has died, each kernel that is asked for says so.
        with suppress(BrokenPipeError):
            pickle.dump(preparation, self.process.stdin)
            self.process.stdin.flush()
        self.prepared = True
        return ForkedKernels(self.folder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if keeper := _keepers.pop(self.folder, None):
            keeper.close()
        if not self.prepared:
            self.process.kill()
        self.process.communicate()
        shutil.rmtree(self.folder, ignore_errors=True)


def imports_in(notebooks: Iterable[Path]) -> list[str]:
    """What the notebooks import that survives a fork, as "module" or "module:name"."""
    found: list[str] = []
    for notebook in notebooks:
        with suppress(OSError, ValueError, LookupError, TypeError):
            for cell in json.loads(notebook.read_bytes())["cells"]:
                code = "".join(cell["source"]) if cell["cell_type"] == "code" else ""
                for module, names in _IMPORT.findall(code):
                    for name in re.findall(r"([\w.]+)(?: +as +\w+)?", names):
                        found.append(f"{module}:{name}" if module else name)
    return [name for name in dict.fromkeys(found) if re.split("[.:]", name)[0] in _FORK_SAFE]


@dataclass(frozen=True)
class ForkedKernels:
    folder: Path
    purpose: str = "autograde"

    @contextmanager
    def start(self, scratch: Path, folder: Path, spec: "KernelSpec | None") -> Iterator[Kernel]:
        with ExitStack() as stack:
            ours, theirs = open_pipes()
            stack.callback(ours.close)
            environment = kernel_environment(self.purpose)
            launch = Launch(scratch, folder, [], environment)
            line: Channel = PipeLine(ours)
            if spec:
                from course_lib.grading.running.sockets import connect

                connection, file = _connection_file(scratch)
                command = [part.replace("{connection_file}", str(file)) for part in spec.argv]
                launch = Launch(scratch, folder, command, environment | dict(spec.env))
                line = stack.enter_context(connect(connection))
            try:
                pid = self._ask(launch, theirs)
            finally:
                theirs.close()
            stack.callback(self._ask, None)

            def interrupt() -> None:
                with suppress(ProcessLookupError):
                    os.killpg(pid, signal.SIGINT)

            yield Kernel(pid, line, interrupt, lambda: _was_killed(pid))

    def _ask(self, launch: Launch | None, descriptors: Iterable[int] = ()) -> Any:
        """Have the keeper start a kernel, or end the one that it started."""
        try:
            if self.folder not in _keepers:
                _keepers[self.folder] = Client(str(self.folder / "warm"))
            keeper = _keepers[self.folder]
            keeper.send(launch)
            for descriptor in descriptors:
                send_handle(keeper, descriptor, 0)
            return keeper.recv()
        except (OSError, EOFError):
            _keepers.pop(self.folder, None)
            raise MachineError("the process that starts the kernels has stopped") from None


def _connection_file(scratch: Path) -> tuple[dict[str, Any], Path]:
    # The kernel's sockets are files, since confined code has no network.
    sockets = Path(tempfile.mkdtemp(prefix="", dir=scratch))
    channels = ("shell", "iopub", "stdin", "control", "hb")
    connection = {f"{channel}_port": port for port, channel in enumerate(channels, 1)} | {
        "transport": "ipc",
        "ip": str(sockets / "k"),
        "key": secrets.token_hex(),
        "signature_scheme": "hmac-sha256",
    }
    (file := sockets / "kernel.json").write_text(json.dumps(connection), encoding="utf-8")
    return connection, file


def _was_killed(pid: int) -> bool:
    """The keeper has not yet collected the dead kernel, whose last figure is its exit status."""
    return int(Path(f"/proc/{pid}/stat").read_bytes().split()[-1]) == signal.SIGKILL
