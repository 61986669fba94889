"""Write a folder that reproduces one failure without paritybench, and try it."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from ...dataset.cache import inputs_of
from ...environments import locate
from ...environments.builds import WHEEL
from ...files import BUNDLED, files_under
from ...gates.rulings import observations
from ...plan.keys import source_files
from ...plan.model import Job, Row
from ...records.arrays import REPLICATES, Outputs, Values
from ...registry.backends import r_runtime
from ...registry.methods import Suite
from ...registry.rules import Distribution, Normalization, RelativeRMSE, Scale
from .failures import GATES, in_python, same_numbers
from .probing import Case, Prober
from .requirements import imported, python_pins, r_pins

FORMAT_VERSION = 1

_STANDALONE = Path(__file__).with_name("standalone")


def _in_plain_r(row: Row) -> bool:
    runtime = row.backend.runtime
    return runtime.command == r_runtime(runtime.environment).command and not runtime.glue


def _search_path(row: Row) -> list[Path]:
    return [
        Path(path) for path in row.backend.runtime.variables.get("PYTHONPATH", "").split(os.pathsep) if path
    ]


def _slug(text: str) -> str:
    return re.sub(r"[^\w+-]+", "_", text)


def _new_folder(root: Path, name: str) -> Path:
    """Always a folder of its own, so that no file is overwritten and none is tracked by accident."""
    root.mkdir(parents=True, exist_ok=True)
    names = (name if number == 1 else f"{name}-{number}" for number in count(1))
    folder = next(root / each for each in names if not os.path.lexists(root / each))
    folder.mkdir()
    (folder / ".gitignore").write_text("*\n")
    return folder


def _files(row: Row, function: str) -> list[Path]:
    """The adapter and what it uses. Of sibling files that each hold some methods, only this method's."""
    assert row.adapter
    sources = files_under(row.backend.sources)
    siblings = [file for file in sources if file.parent == row.adapter.parent and file.suffix == ".py"]
    if defining := [file for file in siblings if f"\ndef {function}(".encode() in file.read_bytes()]:
        sources = [file for file in sources if file in defining or file not in siblings]
    return sorted(source_files([row.adapter, *sources]))


def _plain(values: Values) -> dict[str, Any]:
    if values.dtype.names:
        return {"keys": values["key"].tolist(), "values": values["value"][:, None].tolist()}
    return {"values": values.tolist()}


def _calls(outputs: Outputs) -> list[dict[str, Any]]:
    """The first call's observations, then each replicate's."""
    calls = [{name: _plain(values) for name, values in outputs.items() if not name.endswith(REPLICATES)}]
    for name in calls[0]:
        for index, values in enumerate(outputs.get(name + REPLICATES, ()), 1):
            calls += [{}] * (index == len(calls))
            calls[index][name] = _plain(values.reshape(outputs[name].shape))
    return calls


def _r_literal(value: Any) -> str:
    """JSON's escapes are also R's, so text stays text."""
    if isinstance(value, dict):
        return (
            f"list({', '.join(f'{_r_literal(name)} = {_r_literal(each)}' for name, each in value.items())})"
        )
    if isinstance(value, list | tuple):
        nested = any(isinstance(each, dict | list | tuple) for each in value)
        return f"{'list' if nested else 'c'}({', '.join(map(_r_literal, value))})"
    if isinstance(value, bool) or value is None:
        return {True: "TRUE", False: "FALSE", None: "NULL"}[value]
    return json.dumps(value, ensure_ascii=False)


def _steps(normalize: Sequence[Normalization], n: int, *, oracle: bool) -> list[str | float]:
    return [
        (step.factor(n) if oracle else 1.0) if isinstance(step, Scale) else step.kind for step in normalize
    ]


def _checks(case: Case) -> tuple[dict[str, Any], list[str]]:
    """The failed comparisons that the script can compute, and the others in words."""
    declared = {each.name: each for each in observations(case.job.method) if case.gate == "reference"}
    checks, others, ruling, n = {}, [], case.failure.ruling, case.job.dataset.n
    for name in case.failed:
        assert ruling
        rule, steps = (declared[name].rule, declared[name].normalize) if name in declared else (None, ())
        if name not in case.failure.got or isinstance(rule, Distribution):
            others.append(f"{name}: {ruling.comparisons[name].note}")
            continue
        checks[name] = {
            "measure": "relative RMSE" if isinstance(rule, RelativeRMSE) else "max-abs",
            "tolerance": ruling.comparisons[name].tolerance,
            "library_steps": _steps(steps, n, oracle=False),
            "comparator_steps": _steps(steps, n, oracle=True),
        }
    return checks, others


def _requests(job: Job, row: Row) -> list[dict[str, Any]]:
    request = job.request(row.reference) | {"threads": row.threads}
    if not (plan := job.method.replicates):
        return [request]
    seeds = (job.params[plan.parameter] + step for step in range(plan.count + 1))
    return [request | {"params": {**job.params, plan.parameter: seed}} for seed in seeds]


class Reproduction:
    def __init__(self, suite: Suite, prober: Prober, case: Case, root: Path) -> None:
        self.suite, self.prober, self.case, self.job = suite, prober, case, case.job
        size = f"{self.job.dataset.n}x{self.job.dataset.p}"
        self.folder = _new_folder(root, _slug(f"{self.job.method.name}-{case.row.backend.name}-{size}"))
        #: Role -> the row that the script runs for it.
        self.live: dict[str, Row] = {}
        self.notes: list[str] = []
        self.install: list[str] = []

    def _write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")

    def _copy(self, file: Path, place: Path) -> str:
        (self.folder / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, self.folder / place)
        return str(place)

    def _inputs(self) -> dict[str, dict[str, str]]:
        tables, fixtures = {}, {}
        (self.folder / "data").mkdir()
        for name, values in inputs_of(self.job).items():
            tables[name] = f"data/{_slug(name)}.csv"
            np.savetxt(self.folder / tables[name], values, fmt="%.17g", delimiter=",")
        for name, source in self.job.method.inputs.items():
            if isinstance(source, Path):
                fixtures[name] = self._copy(source, Path("data", _slug(name), source.name))
        return {"tables": tables, "fixtures": fixtures}

    def _stands_for(self, twin: Row, row: Row) -> bool:
        if not in_python(twin.backend) or twin.external or row.external or twin.build != row.build:
            return False
        failure, outputs = self.case.failure, self.prober.outputs(self.job, twin)
        if self.case.gate == "execution":
            # Each binding puts its own prefix before the library's message.
            theirs, ours = (self.prober.record(self.job, each) for each in (twin, row))
            words = ours.reason.rpartition(": ")[2]
            return theirs.outcome == ours.outcome == "error" and theirs.reason.endswith(words)
        if row is not self.case.row:
            failure = replace(failure, got=failure.comparator)
        # An invariant may draw on any observation, so a twin that lacks one does not show it broken.
        invariant = any(name not in failure.got for name in self.case.failed)
        return same_numbers(failure, outputs) and not (invariant and failure.got.keys() - outputs.keys())

    def _runnable(self, row: Row) -> tuple[Row | None, list[str]]:
        if in_python(row.backend) or _in_plain_r(row):
            return row, []
        name = f"{row.backend.name} ({row.backend.runtime.language})"
        twins = () if self.case.at_a_limit else self.job.rows
        if twin := next((twin for twin in twins if self._stands_for(twin, row)), None):
            return twin, [
                f"{name} is reproduced through {twin.backend.name}, which gives the same result here."
            ]
        return None, [f"{name} is not run by the script, and no Python row gives its result: it is stored."]

    def _variables(self, row: Row) -> dict[str, str]:
        variables = dict(row.backend.runtime.variables)
        paths = [
            row.build.bindings,
            *(path for path in _search_path(row) if not path.is_relative_to(BUNDLED)),
        ]
        variables.pop("PYTHONPATH", None)
        if own := [str(path) for path in paths if path]:
            variables["PYTHONPATH"] = os.pathsep.join(own)
        if self.suite.library and row.build.file and row.build.label != WHEEL:
            variables[self.suite.library.variable] = str(row.build.file)
        return variables

    def _adapter(self, role: str, row: Row, inputs: dict[str, dict[str, str]]) -> str:
        assert row.adapter
        requests = _requests(self.job, row)
        files = _files(row, requests[0]["function"])
        top = Path(os.path.commonpath([file.parent for file in files]))
        places = {file: self._copy(file, role / file.relative_to(top)) for file in files}
        if _in_plain_r(row):
            facts = {"adapter_file": places[row.adapter], **inputs, "wanted": self.job.wanted}
            head = "".join(f"{k} <- {_r_literal(v)}\n" for k, v in (facts | {"requests": requests}).items())
            self._write(f"{role}.R", head + (_STANDALONE / "side.R").read_text(encoding="utf-8"))
            self.install.append(
                f"R, with these conda-forge packages or CRAN's: {' '.join(r_pins(row, files))}"
            )
            self.notes.append(
                f"{row.backend.name} runs through Rscript; without R, its stored output is used."
            )
        return places[row.adapter]

    def _side(self, role: str, row: Row, inputs: dict[str, dict[str, str]]) -> dict[str, Any]:
        failure = self.case.failure
        outputs = failure.got if row is self.case.row else failure.comparator
        refused = self.job.method.expect_error and any(values.any() for values in outputs.values())
        error = failure.message or "it refused the input" * refused
        self._write(
            f"stored/{role}.json", json.dumps({"error": error} if error else {"calls": _calls(outputs)})
        )
        live, notes = self._runnable(row)
        variables = self._variables(live) if live else {}
        notes += [f"{name} is set to {value}, unless you set it." for name, value in variables.items()]
        self.notes += notes
        self.live |= {role: live} if live else {}
        return {
            "name": (live or row).backend.name,
            "language": (live or row).backend.runtime.language,
            "adapter": live and self._adapter(role, live, inputs),
            "variables": variables,
            "notes": notes,
            "requests": _requests(self.job, live or row),
        }

    def _expected_error(self) -> str:
        """In the words of the row that the script runs."""
        live = self.live.get("library", self.case.row)
        return (
            self.case.failure.message if live is self.case.row else self.prober.record(self.job, live).reason
        )

    def _describe(self) -> dict[str, Any]:
        case, job, inputs = self.case, self.job, self._inputs()
        rows = {"library": case.row, "comparator": case.comparator}
        checks, others = _checks(case)
        declared = observations(job.method)
        return {
            "format_version": FORMAT_VERSION,
            "title": f"{job.name}: {case.row.backend.name} fails {GATES[case.gate]}",
            "sides": {role: self._side(role, row, inputs) for role, row in rows.items() if row},
            "install": self.install,
            **inputs,
            "wanted": job.wanted,
            "required": [each.name for index, each in enumerate(declared) if each.required or not index],
            "expect_error": job.method.expect_error and bool(case.comparator),
            "error": self._expected_error(),
            "checks": checks,
            "other_failures": others,
            "timeout": self.prober.bench.settings.timeout,
        }

    def _try(self, path: Iterable[Path] = ()) -> tuple[int, str]:
        """Run the script, each side in its own environment. Its status, and what it printed and imported."""
        command = [sys.executable, "reproduce.py", *["--load-only"] * self.case.at_a_limit]
        variables = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, path))}
        variables |= {"PYTHONPROFILEIMPORTTIME": "1", "PYTHONDONTWRITEBYTECODE": "1"}
        for role, row in self.live.items():
            place = locate(row.backend.runtime)
            flag = (
                (f"--{role}-python", place.python)
                if in_python(row.backend)
                else ("--rscript", place.prefix / "bin/Rscript")
            )
            command += map(str, flag)
        with tempfile.TemporaryFile("w+", errors="replace") as log:
            done = subprocess.run(
                command, cwd=self.folder, env=variables, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
            log.seek(0)
            return done.returncode, log.read()

    def _try_alone(self) -> tuple[int, str]:
        """Copy in the modules that the adapters took from the suite's own folders, and do without those."""
        paths = {
            path for row in self.live.values() for path in _search_path(row) if path.is_relative_to(BUNDLED)
        }
        status, log = self._try(paths)
        stems = [module.replace(".", os.sep) for module in imported(log)]
        files = [Path(stem + ending) for stem in stems for ending in (".py", f"{os.sep}__init__.py")]
        copied = [
            self._copy(path / file, file) for path in paths for file in files if (path / file).is_file()
        ]
        return self._try() if copied else (status, log)

    def write(self, findings: Sequence[str]) -> list[str]:
        """Returns what a reader should know of the script. `findings` open its README."""
        description = self._describe()
        self._copy(_STANDALONE / "reproduce.py", Path("reproduce.py"))
        self._write("case.json", json.dumps(description, indent=2) + "\n")
        status, log = self._try_alone()
        pins = python_pins((row for row in self.live.values() if in_python(row.backend)), imported(log)) or [
            "numpy"
        ]
        self.install.insert(0, f"pip install {' '.join(pins)}")
        self._write("requirements.txt", "".join(f"{pin}\n" for pin in pins))
        self._write("case.json", json.dumps(description, indent=2) + "\n")
        if self.case.at_a_limit:
            tried = "It was not run to the end here."
        elif "library" not in self.live:
            tried = "It shows the recorded result only, and does not reproduce it."
        else:
            tried = f"It was run here, and {'did NOT reproduce' if status else 'reproduced'} the failure."
        notes = [tried, *self.notes, *(f"Needs: {line}" for line in self.install)]
        files = "The calls are in library/ and comparator/, the inputs in data/, the parameters in case.json."
        paragraphs = [*findings, f"To see it: python reproduce.py. {files}", *notes]
        self._write("README.txt", "\n\n".join(textwrap.fill(each, 110) for each in paragraphs) + "\n")
        return notes
