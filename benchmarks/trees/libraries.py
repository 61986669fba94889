"""Where the tree libraries run. Tree parity and the branch audit share these, so each installs once."""

import os
from dataclasses import replace
from pathlib import Path

from paritybench import Environment, python_runtime, r_runtime
from paritybench.files import BUNDLED
from paritybench.registry.loader import import_in_package

_STOCK = python_runtime(
    Environment(
        "python-trees",
        pip=(
            "bijux-phylogenetics==0.1.2",
            "biopython==1.89",
            "dendropy==5.1.3",
            "ete3==3.1.3",
            "scikit-bio==0.7.4",
            "numpy==2.4.6",
            "scipy==1.17.1",
            # ete3 imports six without declaring it.
            "six==1.17.0",
            "threadpoolctl==3.8.0",
        ),
        pip_download_mb=120,
    )
)

#: With this package on the workers' path, so that the branch audit's adapters can build on ours.
PYTHON_TREES = replace(
    _STOCK,
    variables={
        "PYTHONPATH": os.pathsep.join([_STOCK.variables["PYTHONPATH"], str(Path(__file__).parents[1])])
    },
)

#: ape is in the pls4all suite's R, which is no package's sibling and so is imported by path.
APE = r_runtime(import_in_package(BUNDLED / "methods" / "r_and_octave.py").R)
