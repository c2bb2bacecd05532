import os
import sys

import pytest

from course_lib.grading.reporting import all_cores

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks."),
    pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning"),
]


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    monkeypatch.setattr(all_cores, "_cores", lambda: 3)


@pytest.mark.parametrize(("least_each", "processes"), [(1, 3), (4, 2), (5, 1)])
def test_every_file_is_written_by_as_many_processes_as_are_worth_it(
    tmp_path, least_each, processes
):
    files = [tmp_path / str(number) for number in range(8)]
    all_cores.on_all_cores(lambda file: file.write_bytes(b"%d" % os.getpid()), files, least_each)
    assert len({file.read_bytes() for file in files}) == processes


def test_an_error_is_raised_here_and_the_other_shares_are_finished(tmp_path, capfd):
    files = [tmp_path / "no such folder/a", tmp_path / "b"]
    with pytest.raises(FileNotFoundError):
        all_cores.on_all_cores(lambda file: file.touch(), files, 1)
    assert files[1].exists()
    assert capfd.readouterr().err == ""


def test_a_task_beside_a_block_is_finished_with_it_and_its_error_is_raised(tmp_path):
    with all_cores.meanwhile(lambda: (tmp_path / "a").write_bytes(b"%d" % os.getpid())):
        pass
    assert int((tmp_path / "a").read_bytes()) != os.getpid()
    beside = all_cores.meanwhile((tmp_path / "no such folder/a").touch)
    with pytest.raises(FileNotFoundError), beside:
        pass
