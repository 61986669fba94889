"""How a plan is run, and where what it makes is kept."""

import os
from dataclasses import dataclass
from pathlib import Path

from ..dataset.cache import DEFAULT_LIMIT, DataCache
from ..files import BUNDLED, check_writable, untracked
from ..records.arrays import ArrayStore
from ..records.store import Store
from ..registry.methods import Suite

#: Raise it when the way of sampling changes, so that old times are not mixed with new ones.
_SAMPLING_POLICY = 2


def machine_memory() -> int:
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")


@dataclass(frozen=True)
class Settings:
    results: Path = Path("results")
    n_runs: int = 10
    timeout: float = 300.0
    workers: int = 1
    isolate: bool = False
    force: bool = False
    rerun_failed: bool = False
    #: Seconds for the whole run.
    budget: float | None = None
    max_memory: int | None = None
    data_limit: int = DEFAULT_LIMIT
    #: True: the data is the user's own, so what is derived from it goes to no tracked folder.
    private: bool = False

    @property
    def memory(self) -> int:
        """Bytes that one worker may use."""
        return self.max_memory or int(0.8 * machine_memory() / self.workers)

    @property
    def timing(self) -> str:
        return f"{_SAMPLING_POLICY}/{self.n_runs}/{'isolated' if self.isolate else 'shared'}"


class Workspace:
    """The results folder. Everything under its `cache/` can be made again."""

    def __init__(self, suite: Suite, settings: Settings) -> None:
        results = settings.results.resolve()
        check_writable(results, folder=True)
        self.cache = results / "cache"
        check_writable(self.cache, folder=True)
        self.store = Store(self.cache / "rows.sqlite")
        untracked(self.cache)
        self.arrays = ArrayStore(self.cache / "arrays")
        self.data = DataCache(self.cache / "data", settings.data_limit)
        installed = BUNDLED.name == "_bundled" and suite.tracked.is_relative_to(BUNDLED)
        #: Where snapshots and reviews are read. New ones go to the first, which is never inside a wheel.
        self.tracked = [results, suite.tracked] if installed else [suite.tracked]
        if settings.private:
            self.tracked.insert(0, untracked(results / "private"))
