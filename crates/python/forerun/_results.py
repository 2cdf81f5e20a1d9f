"""A folder of results, as polars frames and as its report."""

from __future__ import annotations

import html
import json
from pathlib import Path

import polars as pl

from ._subject import FilePath
from .errors import FolderError

# These are text even where every value looks like a number or a boolean.
TEXT_COLUMNS = ["subject", "group", "suites", "criterion", "algorithm", "holds"]


class Results:
    """The results in a folder, as they are when it is opened. A notebook shows them as their report."""

    folder: Path
    """Where `report.html`, the tables and the figures are."""
    runs: pl.DataFrame
    """A row for each run, with its scores."""
    timings: pl.DataFrame
    """The same rows, with their CPU time and evaluations."""
    tables: dict[str, pl.DataFrame]
    """The report's tables by name, such as "claims" and "means". `forerun report` makes them if they are gone."""

    def __init__(self, folder: FilePath) -> None:
        self.folder = Path(folder)
        try:
            design = json.loads((self.folder / "manifest.json").read_bytes())["spec"]
            metrics = [metric if isinstance(metric, str) else metric["name"] for metric in design["metrics"]]
            self.runs = _frame(self.folder / "runs.csv").cast(dict.fromkeys(metrics, pl.Float64))
            self.timings = _frame(self.folder / "timings.csv")
            self.tables = {path.stem: _frame(path) for path in sorted(self.folder.glob("tables/*.csv"))}
            report = self.folder / "report.html"
            self._report = report.read_text(encoding="utf-8") if report.exists() else None
        except (OSError, ValueError, KeyError, pl.exceptions.PolarsError) as error:
            raise FolderError(f"{self.folder} holds no finished results: {error}") from error

    def __repr__(self) -> str:
        return f"<forerun.Results of {len(self.runs)} runs in {str(self.folder)!r}>"

    def _repr_html_(self) -> str | None:
        if self._report is None:
            return None
        # The frame keeps the report's styles out of the notebook, and the base keeps its links within the frame.
        page = html.escape(self._report.replace("<title>", '<base href="about:srcdoc"><title>', 1))
        return f'<iframe sandbox srcdoc="{page}" style="width: 100%; height: 48em; border: 0"></iframe>'


def _frame(path: Path) -> pl.DataFrame:
    text = path.read_bytes()
    names = {column: pl.String for column in text.split(b"\n", 1)[0].decode().split(",") if column in TEXT_COLUMNS}
    frame = pl.read_csv(text, infer_schema_length=None, schema_overrides=names)
    # A name that a spreadsheet would take for a formula is stored behind an apostrophe.
    return frame.with_columns(pl.col(pl.String).str.strip_prefix("'"))
