"""A step of `nbgrader autograde` that judges an assigned notebook with the class's key."""

from pathlib import Path

from nbformat import NotebookNode
from nbgrader.converters import Autograde
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import is_locked

from course_lib.grading.keys.key import key_of, questions_with
from course_lib.grading.running.marking import mark, show_judgements


class JudgeWithKey(NbGraderPreprocessor):
    """A sealed exam cannot mark itself, so without this step it would score 0."""

    def preprocess(self, nb: NotebookNode, resources: dict) -> tuple[NotebookNode, dict]:
        locked = (cell.source for cell in nb.cells if is_locked(cell))
        if key := key_of(Path(CourseDirectory(config=self.config).root), locked):
            key.check_is_current()
            show_judgements(nb, mark(nb, questions_with(key)))
        return nb, resources


_RUN, *_AFTER_THE_RUN = Autograde.autograde_preprocessors.default()
STEPS = [_RUN, JudgeWithKey, *_AFTER_THE_RUN]
