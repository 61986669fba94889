"""Direct standardization by chemotools."""

from importlib.metadata import version
from typing import Any

import numpy as np
from chemotools.adaptation import DirectStandardization

from .transfer_parts import direct


def describe() -> dict[str, str]:
    return {"chemotools": version("chemotools")}


def _slopes(X: Any, Y: Any) -> Any:
    # To chemotools, the source is the instrument that rows are mapped onto.
    return DirectStandardization().fit(X, X_source=Y).transform(np.eye(X.shape[1]))


def ds(data: Any) -> dict[str, Any]:
    return direct(data, _slopes)
