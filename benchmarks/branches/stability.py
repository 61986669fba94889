"""Axis B: does each split keep its value when the same tree is written in another way?"""

from collections.abc import Mapping, Sequence

import numpy as np

from .axis import Axis
from .certify import Certificate, certify
from .contract import Exposure, Layer
from .controls import Control
from .ledger import Ledger
from .schema import OBSERVED
from .scoring import Score, first_finding, rule


def _doubts(controls: Sequence[Control], certificates: Sequence[Certificate]) -> dict[str, str]:
    """Why each control that cannot be scored cannot. A record counts only while it is still true."""
    recorded = {certificate.representation: certificate for certificate in certificates}
    doubts = {}
    for current in certify(controls):
        name = current.representation
        if name not in recorded:
            doubts[name] = "it has no certification record"
        elif recorded[name] != current:
            doubts[name] = "its record does not fit the files; run `certify` again"
        elif not current.certified:
            doubts[name] = current.reason
    return doubts


def score_controls(
    name: str,
    axis: Axis,
    controls: Sequence[Control],
    certificates: Sequence[Certificate],
    layer: Layer,
    exposures: Mapping[str, Exposure],
    tolerance: float,
) -> Score:
    """The layer's first row is its output for the baseline, which the other rows must repeat."""
    doubts = _doubts(controls, certificates)
    doubted = np.array([[control.name in doubts] for control in controls])
    given = layer.claims == OBSERVED
    unchanged = (np.abs(layer.values - layer.values[0]) <= tolerance) | (
        np.isnan(layer.values) & np.isnan(layer.values[0])
    )
    findings = first_finding(
        {
            "no_ruling": np.broadcast_to(doubted | doubted[0], given.shape),
            "dropout": given[0] & ~given,
            "appeared": given & ~given[0],
            "wrong_value": ~unchanged,
            "wrong_state": layer.claims != layer.claims[0],
        }
    )
    lacking = [f"{control} is not certified: {why}" for control, why in list(doubts.items())[:3]]
    shifts = sum(control.role == "root_shift" and control.name not in doubts for control in controls)
    if not shifts:
        lacking.append("there is no certified root shift")
    if not given[0].any():
        lacking.append("the layer has no value for the baseline")
    ruling = rule(
        name,
        "representation",
        exposures.get("representation", Exposure()),
        findings[1:],
        tolerance,
        lacking="; ".join(lacking),
        notes=[f"certified root shifts: {shifts}"] if shifts else [],
    )
    # No tip is deleted, so every branch is observed, and what is due is the layer's own baseline.
    states = np.full(given.shape, OBSERVED, dtype=np.int8)
    due = np.tile(layer.values[0], (len(controls), 1))
    baseline = Ledger(axis, layer.names, states, due, np.zeros(given.shape, dtype=bool))
    return Score(baseline, layer, findings, [ruling])
