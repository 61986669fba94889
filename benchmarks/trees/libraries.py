"""Where the tree libraries run. Tree parity and the branch audit share these, so each installs once."""

from paritybench import Environment, python_runtime, r_runtime
from paritybench.files import BUNDLED
from paritybench.registry.loader import import_in_package

PYTHON_TREES = python_runtime(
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

#: ape is in the pls4all suite's R, which is no package's sibling and so is imported by path.
APE = r_runtime(import_in_package(BUNDLED / "methods" / "r_and_octave.py").R)
