import os
import sys
import zipfile

import pytest
from hypothesis import settings
from IPython.core.interactiveshell import InteractiveShell

os.environ["COURSE_PROGRESS"] = "off"
os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def shell(monkeypatch):
    # Not at the top: NumPy must load after OMP_NUM_THREADS is set.
    from course_lib.checking.cell_history import cell_history

    # IPython replaces this module, which a spawned process needs.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell.instance()
    cell_history()
    yield shell
    shell.reset()
    InteractiveShell.clear_instance()


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """The wheel, unpacked as pip would."""
    from hatchling.builders.wheel import WheelBuilder

    from course_lib.materials import ROOT

    folder = tmp_path_factory.mktemp("wheel") / "mes bibliothèques"
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(folder.parent), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    return folder


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Under `--dist loadgroup`, tests that share a site, a server or a file share a worker."""
    for item in items:
        folder = item.path.parent.name
        group = folder if folder in ("book", "browser") else f"{folder}.{item.path.stem}"
        item.add_marker(pytest.mark.xdist_group(group))
