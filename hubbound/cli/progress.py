"""Show on a terminal that long work is going on. It leaves no line behind."""

import threading
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

# Quick work shows nothing, and does not pay for loading rich.
_AFTER_SECONDS = 0.3


class Meter:
    """A spinner, with a bar if the total is known."""

    def __init__(self, label: str, total: int, counts_bytes: bool = False) -> None:
        self.label = label
        self.total = total
        self.counts_bytes = counts_bytes
        self.done = 0
        self._shown: Progress | None = None
        self._timer = threading.Timer(_AFTER_SECONDS, self._show)
        self._timer.daemon = True
        self._timer.start()

    def advance(self, steps: int = 1) -> None:
        """Count some more of the work as done."""
        self.done += steps
        if self._shown:
            self._shown.update(
                self._shown.task_ids[0], completed=self.done, total=self.total or None
            )

    def stop(self) -> None:
        """Take it off the screen."""
        self._timer.cancel()
        self._timer.join()
        if self._shown:
            self._shown.stop()

    def _show(self) -> None:
        from rich import progress
        from rich.console import Console

        columns = [
            progress.SpinnerColumn("line"),
            progress.TextColumn("{task.description}", markup=False),
        ]
        if self.total:
            count = (
                progress.DownloadColumn() if self.counts_bytes else progress.MofNCompleteColumn()
            )
            columns += [progress.BarColumn(20), count]
        columns.append(progress.TimeElapsedColumn())
        shown = progress.Progress(*columns, console=Console(stderr=True), transient=True)
        shown.add_task(self.label, total=self.total or None, completed=self.done)
        shown.start()
        self._shown = shown
