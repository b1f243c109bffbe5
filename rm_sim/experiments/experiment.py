"""Runs cases over seeds on a pool, and keeps the outcomes in a journal."""

import math
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice, product

from rm_sim.errors import ScenarioError
from rm_sim.experiments.folder import Folder
from rm_sim.experiments.pool import Workers
from rm_sim.experiments.runs import Case, Outcome, Run, simulate
from rm_sim.experiments.worker import JobError
from rm_sim.report.history import History

VALUES_CHECKED = 20  # of each swept key, before the first run
INCOMPLETE = "incomplete: the command was interrupted before this run had finished"

Work = Callable[[Run], Outcome]


class Sweep:
    """A case for every combination of some values. The cases are made as they are needed."""

    def __init__(self, base: Case, swept: Mapping[str, Sequence[object]]) -> None:
        self.base, self.swept = base, swept

    def __len__(self) -> int:
        return math.prod(map(len, self.swept.values()))

    def __iter__(self) -> Iterator[Case]:
        for values in product(*self.swept.values()):
            yield self.base.with_settings(dict(zip(self.swept, values, strict=True)))

    def check(self, seeds: Sequence[int]) -> None:
        """Refuse a bad value at once. A combination that is bad is an error of its own runs."""
        first = next(iter(self)).settings
        for key, values in self.swept.items():
            for value in [*islice(values, 1, VALUES_CHECKED), *values[VALUES_CHECKED:][-1:]]:
                self.base.with_settings(first | {key: value}).check(seeds)


class Experiment:
    """Runs, each given as a case and a seed. A run that fails never stops the others.

    Attributes:
        resumed: How many of the runs were found in the journal.
        work: What does one run.
        keeps_histories: Whether each run returns what a report needs to draw it.
        has_users_code: Whether any run involves the user's code.
    """

    def __init__(self, folder: Folder, workers: Workers) -> None:
        self.folder, self.journal, self.workers = folder, folder.journal, workers
        self.work: Work = simulate
        self.keeps_histories = False
        self.resumed, self.has_users_code = 0, False
        self._parts: list[tuple[Iterable[Case], Sequence[int], array[int]]] = []
        self._histories: dict[int, History] = {}  # by the offset in the journal

    @property
    def is_complete(self) -> bool:
        """Whether it was not interrupted."""
        return not self.workers.is_cancelled

    @contextmanager
    def until_interrupted(self) -> Iterator[None]:
        """Let Ctrl-C or SIGTERM end the block. The runs that were not finished become errors."""
        try:
            yield
        except KeyboardInterrupt:
            self.workers.cancel()

    def run(self, cases: Sweep | Sequence[Case], seeds: Sequence[int]) -> Iterable[Outcome]:
        """Run each case on each seed, and return those outcomes. This may be called again."""
        total, before = len(cases) * len(seeds), self.resumed
        offsets = array("q", [-1]) * total
        self._parts.append((cases, seeds, offsets))
        pending: dict[int, tuple[int, str]] = {}  # the place and key of each job in progress

        def jobs() -> Iterator[Run]:
            for index, (place, key, run) in enumerate(self._missing(cases, seeds, offsets)):
                pending[index] = place, key
                yield run

        done = self.workers.map(
            self.work, jobs(), "simulating", total, lambda: self.resumed - before
        )
        for index, run, result in done:
            place, key = pending.pop(index)
            if isinstance(result, JobError):
                result = Outcome(run.case, run.seed, None, str(result))
            offsets[place] = self.journal.append(key, result)
            if result.history:
                self._histories[offsets[place]] = result.history
        return self._read(*self._parts[-1])

    def __iter__(self) -> Iterator[Outcome]:
        """Yield the outcomes of all runs so far, by case and then by seed."""
        for part in self._parts:
            yield from self._read(*part)

    def _read(
        self, cases: Iterable[Case], seeds: Sequence[int], offsets: Sequence[int]
    ) -> Iterator[Outcome]:
        runs = ((case, seed) for case in cases for seed in seeds)
        for (case, seed), offset in zip(runs, offsets, strict=True):
            if offset < 0:
                yield Outcome(case, seed, None, INCOMPLETE)
            else:
                outcome = self.journal.read(offset, case, seed)
                yield outcome._replace(history=self._histories.get(offset))

    def _missing(
        self, cases: Iterable[Case], seeds: Sequence[int], offsets: "array[int]"
    ) -> Iterator[tuple[int, str, Run]]:
        """Yield the place, key and job of each run that is needed. Fill in the others' offsets."""
        for index, case in enumerate(cases):
            places = enumerate(seeds, start=index * len(seeds))
            try:
                data = case.load(0).scenario.data
            except ScenarioError as error:
                for place, seed in places:
                    offsets[place] = self.journal.append("", Outcome(case, seed, None, str(error)))
                continue
            digest, has_users_code = case.digest(data), case.has_users_code(data)
            self.has_users_code |= has_users_code
            earliest = self.folder.resumes_from if has_users_code else 0
            for place, seed in places:
                if self.journal.finished.get(key := f"{digest}/{seed}", -1) >= earliest:
                    offsets[place] = self.journal.finished[key]
                    self.resumed += 1
                else:
                    yield place, key, Run(case, data, seed, self.keeps_histories)
