"""The sheets of an Excel or OpenDocument file, unless it is damaged or too large."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from course_lib.errors import InputError

MOST_UNPACKED_BYTES = 1_000_000_000
MOST_WORKBOOK_CELLS = 50_000_000


class WorkbookFile:
    def __init__(self, data: bytes, other_format: str = "") -> None:
        """An error suggests `other_format`, if the caller can read one."""
        self._advice = f" You can also save it as {other_format}." if other_format else ""
        with self._reading():
            if data.startswith(b"PK"):
                self._refuse_if_huge(data)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = self._book.sheets_metadata
        self.titles = [sheet.name for sheet in sheets]
        self.visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]

    def rows(self, title: str) -> list[list[Any]]:
        """From cell A1. A formula gives its saved result."""
        with self._reading():
            sheet = self._book.get_sheet_by_name(title, load_merged_cells=False)
            return list(sheet.to_python(skip_empty_area=False, preserve_errors=True))

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
            raise InputError(
                f"The workbook cannot be opened ({error}). Save it again as .xlsx, with no "
                f"password.{self._advice}"
            ) from None

    def _refuse_if_huge(self, data: bytes) -> None:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MOST_UNPACKED_BYTES:
                limit = f"{MOST_UNPACKED_BYTES / 1e9:g} GB"
                raise InputError(f"The workbook unpacks past the limit of {limit}.{self._advice}")
            for name in archive.namelist():
                # A sheet is read as a full rectangle, so one distant cell can fill the memory.
                with archive.open(name) as part:
                    corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', part.read(4096))
                if not corner:
                    continue
                width = sum((letter - 64) * 26**i for i, letter in enumerate(corner[1][::-1]))
                if width * int(corner[2]) > MOST_WORKBOOK_CELLS:
                    raise InputError(
                        f"A sheet reaches to cell {(corner[1] + corner[2]).decode()}, past the "
                        f"limit of {MOST_WORKBOOK_CELLS:,} cells. Delete the unused cells."
                        f"{self._advice}"
                    )


def as_shown(cell: Any) -> str:
    """A cell as text. That of an error, such as #N/A, is its `value`."""
    return f"{cell:g}" if isinstance(cell, float) else str(getattr(cell, "value", cell))
