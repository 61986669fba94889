"""Every method in libn4m's manifest that is not canonical.

The manifest gives a method's roles, inputs and default parameters; the `catalog_*.py` tables give the rest.
"""

import json
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from paritybench import Method, Observation, SameLabels, SameSet
from paritybench.errors import UsageError

from . import catalog_augmentation, catalog_models, catalog_preprocessing, catalog_samples
from .canonical import METHODS as CANONICAL
from .catalog_entry import Entry, Input

Spec = Mapping[str, Any]

TABLE = {
    **catalog_augmentation.TABLE,
    **catalog_models.TABLE,
    **catalog_preprocessing.TABLE,
    **catalog_samples.TABLE,
}

_UNCOVERED = Entry("A method that this libn4m has and the catalog's tables lack, run on its defaults.")
_SEED = 7

#: The manifest's name for an input -> the adapters' name and the table that fills it.
_INPUTS = {
    "y": ("y", "y"),
    "labels": ("labels", "labels"),
    "sample_weight": ("sample_weight", "weights"),
    "groups": ("groups", "groups"),
    "feature_groups": ("feature_groups", "feature_groups"),
    "blocks": ("blocks", "blocks"),
    "axis": ("axis", "axis"),
    "target_domain": ("X_target", "target_domain"),
    "fold_ids": ("fold_ids", "folds"),
}
_TAKES_NEW_ROWS = {"regressor", "transformer", "classifier"}

#: The first role here that a method has names its observations.
_OBSERVATIONS = {
    "regressor": (Observation("predictions"), Observation("heldout")),
    "transformer": (Observation("transformed"), Observation("heldout")),
    "selector": (Observation("mask", SameSet(), key="column of the shared file"),),
    "sample_filter": (Observation("mask", SameSet()),),
    "splitter": (Observation("folds", SameLabels()),),
    "augmenter": (Observation("X"),),
}


def read_manifest(library: Path) -> list[Spec]:
    """The methods of a libn4m file. A child process reads them: the engine never loads what it judges."""
    reader = Path(__file__).with_name("catalog_manifest.py")
    child = subprocess.run([sys.executable, "-I", reader, library], capture_output=True, text=True)
    if child.returncode:
        cause = child.stderr.strip().rpartition("\n")[2] or f"exit status {child.returncode}"
        raise UsageError(f"cannot read the method manifest of {library}: {cause}")
    return json.loads(child.stdout)["methods"]


def _defaults(spec: Spec) -> dict[str, Any]:
    """No value, or an empty list, stands for an option that is not in use."""
    values: dict[str, Any] = {}
    for param in spec["params"]:
        name, default = param["name"], param["default"]
        if name == "seed":
            values[name] = _SEED
        elif default is not None and default != []:
            # The manifest writes a whole double without its point.
            values[name] = float(default) if param["type"] == "double" else default
    return values


def _inputs(spec: Spec) -> dict[str, Input]:
    required = dict(_INPUTS[name] for name, need in spec["inputs"].items() if need == "required")
    heldout = {"X_heldout": "heldout"} if _TAKES_NEW_ROWS.intersection(spec["roles"]) else {}
    return {"X": "X", **required, **heldout}


def _observations(spec: Spec, entry: Entry) -> tuple[Observation, ...]:
    if not entry.oracle:
        return ()
    named = tuple(Observation(name, required=spec["kind"] == "procedure") for name in entry.outputs)
    observations = named or next(given for role, given in _OBSERVATIONS.items() if role in spec["roles"])
    judged = (replace(observation, normalize=entry.normalize) for observation in observations)
    return (*judged, *(Observation(name, rule=None) for name in entry.further_outputs))


def method_of(spec: Spec) -> Method:
    name = spec["method_id"]
    entry = TABLE.get(name, _UNCOVERED)
    oracles = (entry.oracle,) if entry.oracle else ()
    return Method(
        name,
        entry.summary,
        entry.cell,
        params={**_defaults(spec), **entry.params},
        inputs={**_inputs(spec), **entry.inputs},
        observations=_observations(spec, entry),
        references=tuple(replace(r, function=r.function or name.rpartition(".")[2]) for r in oracles),
        variants=entry.variants,
        target=name,
        # The whole id, so that no adapter of a canonical method is taken for this one's.
        function=name.replace(".", "_"),
        family=name.partition(".")[0] if name in TABLE else "uncovered",
    )


def catalog(library: Path | None) -> list[Method]:
    if library is None:
        raise UsageError("the catalog is read from a libn4m file, and no build gave one")
    canonical = {method.target for method in CANONICAL}
    return [method_of(spec) for spec in read_manifest(library) if spec["method_id"] not in canonical]
