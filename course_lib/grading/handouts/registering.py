"""Enter an assignment's cells in the gradebook, as nbgrader does, but in one transaction."""

import json
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader import api, dbutil, utils
from nbgrader.coursedir import CourseDirectory
from sqlalchemy import create_engine, select, text

from course_lib.drafts import replacing
from course_lib.errors import InputError
from course_lib.grading.handouts.contents import (
    Contents,
    are_mostly_the_same,
    is_named_as_copy,
    tasks_in,
)
from course_lib.grading.rebuilding.matching import grade_id
from course_lib.text.lists import listed

_TABLES = (api.GradeCell, api.SolutionCell, api.TaskCell, api.SourceCell)
# For each table, each cell's columns by its name.
Rows = dict[Any, dict[str, dict[str, Any]]]


def make_gradebook(course: CourseDirectory) -> None:
    """Unless there is one. nbgrader would start a second Python to ask for the schema's version."""
    file = Path(course.db_url.removeprefix("sqlite:///"))
    if not course.db_url.startswith("sqlite:///") or file.exists():
        return
    from alembic.script import ScriptDirectory

    version = ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head()
    with replacing(file) as draft:
        draft.unlink(missing_ok=True)
        engine = create_engine(f"sqlite:///{draft}")
        with engine.begin() as connection:
            connection.execute(text("BEGIN"))
            api.Base.metadata.create_all(connection)
            connection.execute(
                text("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)")
            )
            connection.execute(
                text("INSERT INTO alembic_version VALUES (:head)"), {"head": version}
            )
        engine.dispose()


def has_submissions(gradebook: api.Gradebook, name: str) -> bool:
    theirs = (
        select(api.SubmittedAssignment.id).join(api.Assignment).where(api.Assignment.name == name)
    )
    return gradebook.db.scalar(theirs.limit(1)) is not None


def register(gradebook: api.Gradebook, contents: Contents) -> None:
    """Marks and comments stay. A change that would orphan them is refused, and changes nothing."""
    db, graded = gradebook.db, has_submissions(gradebook, contents.name)
    assignment = db.scalar(select(api.Assignment).filter_by(name=contents.name))
    assignment = assignment or api.Assignment(name=contents.name, course_id=gradebook.course_id)
    entries = {entry.name: entry for entry in assignment.notebooks}
    gone = [entries[name] for name in entries.keys() - {each.name for each in contents.notebooks}]
    try:
        db.add(assignment)
        for notebook in contents.notebooks:
            entry = entries.get(notebook.name)
            if not entry and graded:
                raise InputError(f"Work has been graded, so {notebook.path.name} cannot be added.")
            entry = entry or api.Notebook(name=notebook.name, assignment=assignment)
            entry.kernelspec = json.dumps(notebook.blank.metadata.get("kernelspec", {}))
            db.add(entry)
            db.flush()
            _enter_cells(gradebook, entry, _rows_of(notebook.blank), graded)
        for entry in gone if graded else ():
            _check_removal(entry, contents)
        db.commit()
    except InputError:
        db.rollback()
        raise
    for entry in gone:
        gradebook.remove_notebook(entry.name, contents.name)


def _rows_of(notebook: NotebookNode) -> Rows:
    rows: Rows = {table: {} for table in _TABLES}
    for cell in notebook.cells:
        name, label = grade_id(cell), cell.metadata.get("nbgrader", {})
        marked = {"max_score": float(label.get("points", 0)), "cell_type": cell.cell_type}
        if utils.is_grade(cell):
            rows[api.GradeCell][name] = marked
        if utils.is_task(cell):
            rows[api.TaskCell][name] = marked
        if utils.is_solution(cell):
            rows[api.SolutionCell][name] = {}
        if utils.is_locked(cell) or any(name in table for table in rows.values()):
            rows[api.SourceCell][name] = {
                "cell_type": cell.cell_type,
                "locked": utils.is_locked(cell),
                "source": cell.source,
                "checksum": label.get("checksum"),
            }
    return rows


def _enter_cells(gradebook: api.Gradebook, entry: api.Notebook, rows: Rows, graded: bool) -> None:
    db = gradebook.db
    stored = {
        table: {
            cell.name: cell for cell in db.scalars(select(table).filter_by(notebook_id=entry.id))
        }
        for table in _TABLES
    }
    changed = sorted({name for table in _TABLES for name in stored[table].keys() ^ rows[table]})
    if changed and graded:
        raise InputError(
            f"Work has been graded, so cells of {entry.name}.ipynb cannot be added, removed or "
            f"given another role: {listed(changed)}. To drop a question, give it 0 points."
        )
    for table in _TABLES:
        for name in stored[table].keys() - rows[table].keys():
            db.delete(stored[table][name])
        for name, columns in rows[table].items():
            cell = stored[table].get(name) or table(name=name, notebook_id=entry.id)
            for column, value in columns.items():
                setattr(cell, column, value)
            db.add(cell)


def _check_removal(entry: api.Notebook, contents: Contents) -> None:
    """A stray notebook that was released by mistake can go, though work has been graded."""
    marked = {cell.name for cell in (*entry.grade_cells, *entry.task_cells, *entry.solution_cells)}
    tasks = {(cell.name, cell.source) for cell in entry.source_cells if cell.name in marked}
    is_stray = not tasks or any(
        is_named_as_copy(entry.name, kept.name)
        or are_mostly_the_same(tasks, tasks_in(kept.blank.cells))
        for kept in contents.notebooks
    )
    if not is_stray:
        raise InputError(f"Work has been graded, so {entry.name}.ipynb cannot be removed.")
    grades = (grade for submitted in entry.submissions for grade in submitted.grades)
    if any(grade.manual_score or grade.extra_credit for grade in grades):
        raise InputError(
            f"The copy {entry.name}.ipynb was released by mistake, and has marks given by hand. "
            "In Formgrader, move them to the real notebook and clear them in the copy."
        )
