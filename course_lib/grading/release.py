"""nbgrader's settings for this course, which also keep its stock commands from leaking answers."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.preprocessors import ClearSolutions
from traitlets.config import Config

from course_lib.errors import InputError
from course_lib.grading import stock_autograde
from course_lib.grading.classroom.folder import open_course
from course_lib.grading.handouts.contents import contents_of, generator_for
from course_lib.grading.handouts.converting import ClearLeftovers


class ClearAnswers(ClearSolutions):
    """A checkpoint's answer cell has a blank of its own, and needs no stub that raises an error.

    Any other assignment gets nbgrader's usual stub.
    """

    def preprocess_cell(self, cell: NotebookNode, resources: Any, cell_index: int) -> Any:
        if cell.metadata.get("course") == "answer":
            cell.source = cell.source.partition(f"\n### {self.begin_solution_delimeter}")[0]
            return cell, resources
        return super().preprocess_cell(cell, resources, cell_index)


class GuardedExporter(NotebookExporter):
    """Stops `generate_assignment` from releasing a file that `course teach` would leave out.

    nbgrader makes its exporter before it deletes the last release, so stopping here loses nothing.
    """

    def __init__(self, parent: GenerateAssignment, **options: Any) -> None:
        super().__init__(parent=parent, **options)
        course = parent.coursedir
        for folder in map(Path, parent.assignments):
            if len(list(folder.glob("[!.]*"))) < 2:
                continue
            name = folder.name
            try:
                if left_out := contents_of(course, name).left_out:
                    files = "; ".join(f"{file} ({why})" for file, why in left_out.items())
                    raise InputError(
                        f"{name} has files that students must not get: {files}. "
                        "Run `course teach`, which leaves them out."
                    )
            except InputError as error:
                parent.log.error(error)
                raise NbGraderException(str(error)) from None


def configure(c: Config) -> None:
    """For an nbgrader_config.py."""
    c.CourseDirectory.source_directory = "solutions"
    c.CourseDirectory.release_directory = "exercises"
    # With the state stored, widgets are blank in feedback; without it, their pictures show.
    c.Execute.store_widget_state = False
    steps = GenerateAssignment.preprocessors.default()
    c.GenerateAssignment.preprocessors = [
        *(ClearAnswers if step is ClearSolutions else step for step in steps),
        ClearLeftovers,
    ]
    c.Autograde.autograde_preprocessors = list(stock_autograde.STEPS)
    c.GenerateAssignment.exporter_class = GuardedExporter
    # nbgrader refuses a picture in a mark scheme, since it cannot remove one. ClearLeftovers does.
    c.ClearMarkScheme.check_attachment_leakage = False
    # A mark scheme may also follow the solution's end, where this step would refuse it.
    c.ClearMarkScheme.enforce_metadata = False
    # By name, so that only the commands that need the reports import them.
    c.HTMLExporter.preprocessors = ["course_lib.grading.reporting.formgrader_style.pad_tables"]
    c.GenerateFeedback.exporter_class = "course_lib.grading.stock_feedback.FeedbackExporter"


def release(course_folder: Path, assignment: str = "*") -> None:
    """Do what `nbgrader generate_assignment --force` does, without its chatter."""
    generator_for(open_course(course_folder), assignment).start()
