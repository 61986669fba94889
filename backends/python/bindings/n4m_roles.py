"""`registry_pls4all`: any manifest method through `n4m.roles`, from its registry entry alone."""

import ctypes
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import n4m
import numpy as np
from n4m import roles
from n4m._ffi import lib, library_path

Outputs = dict[str, Any]

_MATRICES = ("X", "y", "X_heldout", "X_target")


@cache
def _manifest() -> dict[str, Any]:
    return {entry["method_id"]: entry for entry in roles.manifest()["methods"]}


def describe() -> dict[str, str]:
    def text(symbol: str) -> str:
        return ctypes.string_at(getattr(lib, symbol)()).decode()

    return {
        "library": str(library_path()),
        "n4m": n4m.__version__,
        "libn4m": text("n4m_get_version_string"),
        "build_info": text("n4m_get_build_info"),
    }


def _verbs(model: Any, kinds: list[str]) -> list[tuple[str, str, Callable[[Any], Any]]]:
    """(name on the fitted rows, name on the held-out rows, verb), the timed one first."""
    verbs = []
    if "classifier" in kinds:
        verbs += [("labels", "heldout", model.predict)]
        verbs += [("decision", "heldout_decision", model.decision_function)]
        if hasattr(model, "predict_proba"):
            verbs += [("probabilities", "heldout_probabilities", model.predict_proba)]
    if "regressor" in kinds:
        verbs += [("predictions", "heldout", model.predict)]
    if "transformer" in kinds:
        verbs += [("transformed", "" if verbs else "heldout", model.transform)]
    return verbs


def _estimate(model: Any, kinds: list[str], X: Any, y: Any, heldout: Any, inputs: Outputs) -> Outputs:
    model.fit(X, y, **inputs)
    if "selector" in kinds:
        return {"mask": model.get_support()}
    if "sample_filter" in kinds:
        return {"mask": model.get_mask(X, y)}
    outputs: Outputs = {}
    for name, heldout_name, verb in _verbs(model, kinds):
        outputs[name] = partial(verb, X) if outputs else verb(X)
        if heldout_name and heldout is not None:
            outputs[heldout_name] = partial(verb, heldout)
    return outputs


def _split(model: Any, X: Any, y: Any, inputs: Outputs) -> Outputs:
    splits = list(model.split(X, y, **inputs))
    folds = np.full((len(X), len(splits)), -1.0)
    for index, (train, test) in enumerate(splits):
        folds[train, index], folds[test, index] = 0, 1
    return {"folds": folds}


def _augment(model: Any, X: Any, y: Any, inputs: Outputs) -> Outputs:
    result = model.augment(X, y, **inputs)
    return dict(zip("XY", result, strict=True)) if isinstance(result, tuple) else {"X": result}


def bind(call: Any) -> Callable[[], Outputs]:
    if call.target not in _manifest():
        raise NotImplementedError(f"libn4m's manifest has no {call.target}")
    kind, kinds = roles.method_class(call.target), _manifest()[call.target]["roles"]
    inputs = {name: value if name in _MATRICES else value.ravel() for name, value in vars(call.data).items()}
    X, y, heldout = inputs.pop("X"), inputs.pop("y", None), inputs.pop("X_heldout", None)
    if "labels" in inputs:
        y = inputs.pop("labels").astype(np.int64)
    rename = call.options.get("rename", {})

    def timed() -> Outputs:
        model = kind(**call.params)
        if isinstance(model, roles.NativeEstimator):
            outputs = _estimate(model, kinds, X, y, heldout, inputs)
        elif isinstance(model, roles.NativeSplitter):
            outputs = _split(model, X, y, inputs)
        elif isinstance(model, roles.NativeAugmenter):
            outputs = _augment(model, X, y, inputs)
        else:
            outputs = model.run(X, y, **inputs)
        return {rename.get(name, name): value for name, value in outputs.items()}

    return timed
