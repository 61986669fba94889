"""Methods for columns that come in blocks, and O2PLS, which treats X and Y as two blocks."""

import numpy as np

from paritybench import Array, Cell, ComponentSign, Method, Observation, Reference, Sample

from .libraries import MULTIBLOCK_PLS, NUMPY, SCIKIT_LEARN


def six_targets(sample: Sample) -> Array:
    """Targets with room for joint and Y-orthogonal directions: y, columns of X, and a factor that X lacks."""
    columns = sample.X[:, np.arange(6) * sample.p // 6]
    own = sample.noise("y factor", sample.n, 1) * sample.noise("y loadings", 6)
    noise = own + 0.3 * sample.noise("y noise", sample.n, 6)
    return sample.y[:, :1] * sample.uniform("y shares", 6) + columns + 0.2 * np.ptp(columns, axis=0) * noise


def thirds(sample: Sample) -> Array:
    """Three blocks, with the remainder in the last: the only split that pls4all.sklearn's OnPLS makes."""
    width = sample.p // 3
    return np.array([width, width, sample.p - 2 * width], dtype=np.float64)


_BLOCKS = {"X": "X", "y": "y", "blocks": "blocks", "X_heldout": "heldout"}
_LINEAR = (
    Observation("predictions"),
    Observation("heldout"),
    Observation("coefficients", key="column of X"),
)

METHODS = [
    Method(
        "o2pls",
        "Y as predicted from X by O2PLS (Trygg and Wold 2003), with each block's orthogonal part removed.",
        Cell(200, 30),
        # A second orthogonal component would be libn4m's convergence error, which no variant can reproduce.
        {"n_predictive": 2, "n_x_orthogonal": 1, "n_y_orthogonal": 1},
        {"X": "X", "y": six_targets, "X_heldout": "heldout"},
        _LINEAR,
        (
            Reference(
                NUMPY,
                "numpy_o2pls.py",
                "paper",
                "The SVD form that OmicsPLS uses and libn4m names as its model, on centred, unscaled "
                "blocks. New rows are filtered before they are projected.",
            ),
        ),
        {
            "legacy": Reference(
                NUMPY,
                "numpy_o2pls_legacy.py",
                "paper",
                "One OPLS weight at a time is projected out of each block, then NIPALS PLS2 follows.",
            ),
            "uncentred": Reference(
                NUMPY, "numpy_o2pls.py", "paper", "The oracle without centring.", "o2pls_uncentred"
            ),
        },
        target="models.multiblock.o2pls",
        family="multiblock",
    ),
    Method(
        "so_pls",
        "Sequential and orthogonalized PLS (Næs and others 2011): each block explains what the earlier "
        "ones left.",
        Cell(200, 30),
        {"n_components_per_block": [2, 3, 1]},
        _BLOCKS,
        _LINEAR,
        (
            Reference(
                SCIKIT_LEARN,
                "sklearn_multiblock.py",
                "composed",
                "Centred, unscaled blocks in file order. Each is made orthogonal to the earlier scores and "
                "given to PLSRegression.",
            ),
        ),
        target="models.multiblock.so_pls",
        family="multiblock",
    ),
    Method(
        "on_pls",
        "Each block's globally joint scores in OnPLS (Löfstedt and Trygg 2011), after its non-joint "
        "variation is removed.",
        Cell(200, 30),
        {"n_joint": 2, "n_unique_per_block": [1, 2, 1]},
        {"X": "X", "blocks": thirds, "X_heldout": "heldout"},
        (
            Observation("transformed", normalize=(ComponentSign(),)),
            Observation("heldout", normalize=(ComponentSign(),)),
        ),
        (
            Reference(
                NUMPY,
                "numpy_on_pls.py",
                "paper",
                "Centred, unscaled blocks, with n_joint components between every pair. Weights have unit "
                "norm, and scores stand block by block.",
            ),
        ),
        {
            "first_partner": Reference(
                NUMPY,
                "numpy_on_pls.py",
                "paper",
                "A block's joint space is the one that it shares with the first other block, and nPLS stops "
                "once its objective moves by less than 5e-8.",
                "on_pls_first_partner",
            )
        },
        target="models.multiblock.on_pls",
        family="multiblock",
    ),
    Method(
        "rosa",
        "Response-oriented sequential alternation (Liland, Næs and Indahl 2016): each component comes from "
        "the block that lowers the residual most.",
        Cell(200, 30),
        {"n_components": 4},
        {**_BLOCKS, "y": "first_target"},
        _LINEAR,
        (Reference(NUMPY, "numpy_rosa.py", "paper", "Centred, unscaled blocks and one target."),),
        target="models.multiblock.rosa",
        family="multiblock",
    ),
    Method(
        "mb_pls",
        "Multiblock PLS with super-score deflation (Westerhuis, Kourti and MacGregor 1998), on blocks of "
        "equal total variance.",
        Cell(200, 30),
        {"n_components": 4},
        _BLOCKS,
        _LINEAR,
        (
            Reference(
                MULTIBLOCK_PLS,
                "mbpls_multiblock.py",
                "composed",
                "X is autoscaled, each block is divided by the square root of its width, and y is only "
                "centred. libn4m's estimator has no other scaling.",
            ),
        ),
        {
            "early_stop": Reference(
                MULTIBLOCK_PLS,
                "mbpls_multiblock.py",
                "composed",
                "NIPALS on the scaled blocks, stopped once a weight vector moves by less than 1e-3.",
                "mb_pls_early_stop",
            )
        },
        target="models.multiblock.mb_pls",
        family="multiblock",
    ),
]
