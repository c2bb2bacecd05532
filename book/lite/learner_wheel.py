"""The course for someone who already has a Jupyter: what notebooks import, and nothing else."""

import tomllib
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from course_lib.materials import ROOT

# No bound may rule out a version in tests/versions/colab.txt: pip would replace it on Colab.
DEPENDENCIES = (
    "anywidget>=0.9",
    "beautifulsoup4",
    "ipython>=7.34",
    "lazy-loader",
    "matplotlib>=3.10",
    "mistune>=3",
    "numpy>=2.1",
    "pandas>=2.2",
    "pillow",
    "scikit-learn>=1.6",
    "traitlets>=5.7",
)
# The `course` command, and what only that uses.
_LEFT_OUT = (
    *("__main__.py", "cli", "authoring", "grading"),
    *("copies.py", "first_release.json", "handout_format.py", "workspace.py"),
    *("lab.py", "lab_settings", "progress/contents.py", "checkpoints/cells.py"),
    *("evaluation/file_report.py", "reading/prediction_file.py", "reading/sheets.py"),
    "reading/workbook_file.py",
)


def build(folder: Path) -> Path:
    whole = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    shared = ("version", "description", "license", "license-files", "requires-python")
    project = {key: whole[key] for key in shared}
    project |= {"name": f"{whole['name']}-learner", "dependencies": list(DEPENDENCIES)}
    files = {
        # On Colab a checkpoint cannot read its own file, so its summary counts from exercises/.
        "only-include": ["course_lib", "exercises"],
        "sources": {"exercises": "course_lib/shipped/exercises"},
        "exclude": [f"/course_lib/{name}" for name in _LEFT_OUT],
    }
    config = {"project": project, "tool": {"hatch": {"build": {"targets": {"wheel": files}}}}}
    builder = WheelBuilder(str(ROOT), config=config)
    (wheel,) = builder.build(directory=str(folder), versions=["standard"])
    return Path(wheel)
