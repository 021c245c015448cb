"""Sweeps. The library makes the runs, and this adds threads, files and a progress bar."""

from __future__ import annotations

import json
import os
import queue
import sys
import threading
import warnings
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from kith._errors import KithError
from kith._library import BUDGET, Handle, Source, encode, read_source
from kith._world import DAY, Args, span

if TYPE_CHECKING:
    import pandas

_BAR_WIDTH = 30


class _Runs:
    """The runs of one sweep, which threads take in turn."""

    def __init__(self, world: bytes, plan: bytes, folder: Path) -> None:
        self._world, self._plan, self._folder = world, plan, folder
        self._first = self._open()
        opening = json.loads(self._first.opening)
        self.count: int = opening["runs"]
        self.columns: list[str] = opening["columns"]
        self.outcomes: dict[int, Args] = {}
        self._waiting: queue.SimpleQueue[int] = queue.SimpleQueue()
        self._cancelled = threading.Event()

    def _open(self) -> Handle:
        return Handle("sweep_open", self._world, self._plan)

    def _work(self, handle: Handle | None) -> None:
        handle = handle or self._open()
        while (run := self._waiting.get()) < self.count:
            more = True
            while more:
                if self._cancelled.is_set():
                    return
                text, more = handle.call("sweep_run", run, BUDGET)
                answer = json.loads(text)
                for name, piece in answer.pop("files").items():
                    with open(self._folder / name, "ab") as file:
                        file.write(piece.encode())
            self.outcomes[run] = answer

    def make(self, jobs: int, progress: bool) -> None:
        jobs = min(jobs, self.count)
        for run in range(self.count + jobs):  # Each thread ends at a number past the last run.
            self._waiting.put(run)
        drawn = False
        with ThreadPoolExecutor(jobs) as pool:
            try:
                workers = [pool.submit(self._work, None if i else self._first) for i in range(jobs)]
                while True:
                    done, busy = wait(workers, 0.25, FIRST_EXCEPTION)
                    for worker in done:
                        worker.result()
                    if not busy:
                        break
                    if progress:
                        drawn = True
                        self._draw("")
            finally:
                self._cancelled.set()
                if drawn:
                    self._draw("\n")

    def _draw(self, end: str) -> None:
        done = len(self.outcomes)
        bar = "#" * (_BAR_WIDTH * done // self.count)
        line = f"\r[{bar:{_BAR_WIDTH}}] {done} of {self.count} runs"
        print(line, end=end, file=sys.stderr, flush=True)


def _prepare(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        raise KithError(f"{folder} is not empty: name another folder with keep_in")


def sweep(
    world: Source,
    *,
    days: float = 0,
    hours: float = 0,
    minutes: float = 0,
    seeds: str | Iterable[str | int] | None = None,
    set: Mapping[str, Any] | None = None,
    measure: Mapping[str, str] | None = None,
    by: Mapping[str, str] | None = None,
    each: bool = False,
    every: float = DAY,
    stop: str | None = None,
    inputs: Sequence[Args] = (),
    keep: Sequence[Literal["events", "log", "graph"]] = (),
    keep_in: str | os.PathLike[str] = "runs",
    jobs: int | None = None,
    progress: bool | None = None,
) -> pandas.DataFrame:
    """Runs every seed under every setting, as `kith run --measure` does, and gives the rows.

    The arguments are the command's options. `seeds`, and each value of `set`, is a list or the
    command's text. A run that fails has no rows, gives a warning, and is named in the frame's
    `attrs["failures"]`. By default there is a progress bar in a terminal or a notebook.
    """
    import pandas

    if jobs is not None and jobs < 1:
        raise KithError("jobs must be 1 or more")
    plan = {
        "minutes": span(days, hours, minutes),
        "seeds": list(seeds)
        if isinstance(seeds, Iterable) and not isinstance(seeds, str)
        else seeds,
        "set": set,
        "measure": measure,
        "by": by,
        "each": each,
        "every": every,
        "stop": stop,
        "inputs": inputs,
        "keep": keep,
    }
    given = {key: value for key, value in plan.items() if value is not None}
    runs = _Runs(read_source(world), encode(given), Path(keep_in))
    if keep:
        _prepare(Path(keep_in))
    if progress is None:
        progress = sys.stderr.isatty() or "ipykernel" in sys.modules
    runs.make(jobs or len(os.sched_getaffinity(0)), progress)

    outcomes = [runs.outcomes[run] for run in range(runs.count)]
    rows = [row for outcome in outcomes for row in outcome.get("rows", ())]
    frame = pandas.DataFrame(rows, columns=runs.columns)
    failures = [outcome["failure"] for outcome in outcomes if "failure" in outcome]
    frame.attrs["failures"] = failures
    if failures:
        summary = f"{len(failures)} of {runs.count} runs failed, and have no rows"
        warnings.warn(f"{summary}; {failures[0]}", RuntimeWarning, stacklevel=2)
    return frame
