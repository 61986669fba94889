"""The C++, R and Octave rows, driven through the worker protocol on the real libn4m."""

import os
import zlib
from pathlib import Path

import numpy as np
import pytest
from pls4all.sklearn import IntervalSelector, OPLSRegression

from paritybench.environments import prepare
from paritybench.environments.builds import resolve_builds
from paritybench.registry.loader import load_suite
from paritybench.workers.process import Declined, Refused, Worker
from paritybench.workers.reaper import MARK

SUITE = load_suite(Path(__file__).parents[1] / "registry.py")
BACKENDS = {backend.name: backend for backend in SUITE.backends}
NATIVE = ["cpp", "r_tier1", "r_tier2", "matlab_tier1", "matlab_tier2"]
PLS = "models.pls.pls_regression"

N, P = 36, 16
_random = np.random.default_rng(0)
_X = 1 + _random.random((N, P))
_Y = _X[:, :3] @ _random.random((3, 2)) + 0.01 * _random.random((N, 2))
DATA = {
    "X": _X,
    "y": _Y[:, :1],
    "X_heldout": 1 + _random.random((5, P)),
    "X_target": _X + 0.1 * _random.random((N, P)),
    "labels": np.arange(N)[:, None] % 3,
    "sample_weight": 1 + _random.random((N, 1)),
    "groups": np.arange(N)[:, None] % 9,
    "feature_groups": np.arange(P)[:, None] // 4,
    "blocks": np.array([[6], [10]]),
    "axis": 1000 + 10 * np.arange(P)[:, None],
    "fold_ids": np.arange(N)[:, None] // 12,
}


def data(*names, **replaced):
    return {**{name: DATA[name] for name in ("X", *names)}, **replaced}


def library_file(build):
    (found,), _ = resolve_builds(SUITE.library, [build], None)
    return found.file


class Row:
    """One backend in a live worker."""

    def __init__(self, backend, worker):
        self.name, self.adapter, self.worker = backend.name, str(backend.adapter), worker

    def ask(self, operation, **fields):
        return self.worker.ask({"op": operation, "slot": "row", "adapter": self.adapter, **fields}, 60)

    def load(self, values):
        values = np.ascontiguousarray(values, dtype=float)
        crc = zlib.crc32(values.data)
        path = self.worker.folder / f"{crc}.csv"
        if not path.exists():
            header = ",".join(f"x{column}" for column in range(values.shape[1]))
            np.savetxt(path, values, "%.17g", ",", header=header, comments="")
            assert self.ask("load", path=str(path), format="csv").digest == crc
        return {"path": str(path), "columns": [0, values.shape[1]]}

    def run(self, target, params, inputs, names=(), **options):
        sources = {name: self.load(values) for name, values in inputs.items()}
        call = {"method": "m", "function": "m", "target": target, "params": params, "options": options}
        self.ask("bind", **call, inputs=sources, threads=1)
        # Two calls, so that what is observed comes from a later fit than the first.
        self.ask("call", batch=2)
        files = self.ask("observe", names=list(names), folder=str(self.worker.folder)).files
        arrays = {name: np.load(file) for name, file in files.items()}
        return {name: array if array.ndim == 2 else array.reshape(-1, 1) for name, array in arrays.items()}


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    workers = {}

    def start(name, library=None):
        backend, library = BACKENDS[name], library or library_file("wheel")
        if (backend.runtime, library) not in workers:
            place, folder = prepare(backend.runtime), tmp_path_factory.mktemp("native")
            variables = {**os.environ, **place.variables, "N4M_LIB_PATH": str(library)}
            variables |= {"PARITYBENCH_THREADS": "1", MARK: f"{folder}-"}
            workers[backend.runtime, library] = Worker(place.command, variables, folder / "worker", 2**32)
        return Row(backend, workers[backend.runtime, library])

    yield start
    for worker in workers.values():
        worker.end()


@pytest.fixture(params=NATIVE)
def row(request, start):
    return start(request.param)


# Between them: every role, every input and every type of parameter.
ESTIMATORS = [
    (PLS, {"n_components": 3, "solver": "simpls", "scale_x": False}, data("X_heldout", y=_Y)),
    ("models.regularized.weighted_pls", {}, data("y", "sample_weight", "X_heldout")),
    ("models.transfer.di_pls", {"di_lambda": 0.1}, data("y", "X_target")),
    ("models.multiblock.so_pls", {"n_components_per_block": [2, 1]}, data("y", "blocks")),
    ("models.sparse.group_sparse_pls", {}, data("y", "feature_groups")),
    ("models.classification.pls_logistic", {}, data("labels", "X_heldout")),
    ("models.classification.pls_lda", {}, data("labels", "X_heldout")),
    ("preprocessing.scatter.snv", {}, data("X_heldout")),
    ("selection.st", {"thresholds": [0.5]}, data("y", "fold_ids")),
    ("filters.y_outlier", {"threshold": 0.2}, data("y")),
    ("filters.high_leverage", {}, data()),
]
PROCEDURES = [
    ("splitters.spxy_g_fold", {"n_splits": 3}, data("y", "groups")),
    ("augmentation.mixup.mixup", {"seed": 2**40 + 1}, data("y")),
    ("utilities.signal_type_detector", {}, data("axis")),
    ("diagnostics.approximate_press", {"max_components": 3}, data("y")),
]


@pytest.mark.parametrize("case", ESTIMATORS + PROCEDURES, ids=lambda case: case[0])
def test_gives_the_very_numbers_of_the_python_binding(start, row, case):
    if row.name.endswith("tier2") and case[0] in [target for target, *_ in PROCEDURES]:
        with pytest.raises(Declined, match="no fitted object"):
            row.run(*case)
        return
    expected, observed = start("registry_pls4all").run(*case), row.run(*case)
    assert expected
    for name, values in expected.items():
        np.testing.assert_array_equal(observed[name], values, err_msg=name, strict=True)
    assert observed.keys() == start("cpp").run(*case).keys()


def test_opls_is_that_of_the_python_class(row):
    params = {"n_components": 3, "center_x": True, "scale_x": False, "center_y": True, "scale_y": False}
    observed = row.run("opls", params, data("y", "X_heldout"))
    model = OPLSRegression(**params).fit(_X, DATA["y"])
    np.testing.assert_allclose(observed["heldout"], model.predict(DATA["X_heldout"]), rtol=1e-12)
    np.testing.assert_allclose(observed["transformed"], model.transform(_X), atol=1e-12)


def test_interval_select_is_that_of_the_python_class(row):
    params = {"n_components": 2, "interval_width": 4, "step": 2}
    observed = row.run("interval_select", params, data("y", "fold_ids"))
    expected = IntervalSelector(**params, n_folds=3).fit(_X, DATA["y"].ravel()).get_support()
    np.testing.assert_array_equal(observed["mask"].ravel(), expected)
    assert observed["best_rmse"] > 0


def test_a_renamed_output_takes_the_place_of_its_namesake(row):
    case = "models.classification.pls_lda", {}, data("labels", "X_heldout")
    plain = row.run(*case)
    renamed = row.run(*case, names=["labels", "decision"], rename={"decision": "labels"})
    assert list(renamed) == ["labels"]
    np.testing.assert_array_equal(renamed["labels"], plain["decision"])


def test_missing_values_reach_the_library(start, row):
    case = "models.specialized.missing_aware_nipals", {}, data("y", X=np.where(_X > 1.95, np.nan, _X))
    np.testing.assert_array_equal(
        row.run(*case)["predictions"], start("registry_pls4all").run(*case)["predictions"]
    )


def test_wide_spectra(start, row):
    case = PLS, {}, {"X": np.random.default_rng(1).random((8, 2500)), "y": DATA["y"][:8]}
    np.testing.assert_array_equal(row.run(*case)["predictions"], start("cpp").run(*case)["predictions"])


@pytest.mark.parametrize(
    ("target", "params", "inputs", "message"),
    [
        (PLS, {"n_component": 2}, data("y"), "no parameter 'n_component'"),
        (PLS, {"n_components": 2.5}, data("y"), "n_components takes whole numbers"),
        (PLS, {"n_components": "2"}, data("y"), "n_components takes numbers"),
        (PLS, {"scale_x": 2}, data("y"), "scale_x takes true or false"),
        (PLS, {"solver": "magic"}, data("y"), "solver; it takes nipals, simpls"),
        (PLS, {"n_components": 99}, data("y"), "n_components"),
        (PLS, {}, data("y", weights=DATA["y"]), "no input 'weights'"),
        ("opls", {"solver": "simpls"}, data("y"), "no parameter 'solver'"),
        ("opls", {}, data("y", "sample_weight"), "exactly the inputs X, y"),
        ("interval_select", {"step": 1}, data("y", "fold_ids"), "interval_width"),
    ],
)
def test_nothing_is_silently_ignored(row, target, params, inputs, message):
    with pytest.raises(Refused, match=message):
        row.run(target, params, inputs)
    assert row.run(PLS, {}, data("y"))["predictions"].shape == (N, 1)


def test_a_method_that_the_build_lacks_is_not_available(row):
    with pytest.raises(Declined, match="no method 'future'"):
        row.run("future", {}, data("y"))


def test_describes_the_file_that_it_loaded(row):
    described = row.ask("describe")
    assert Path(described.library) == library_file("wheel")
    assert described.versions["libn4m"].startswith("1.3.8")
    assert "openmp=0" in described.versions["build_info"]


def test_an_older_release_loses_only_what_it_lacks(start):
    old = start("cpp", library_file("pypi:1.2.1"))
    assert old.ask("describe").versions["libn4m"].startswith("1.2.1")
    case = PLS, {}, data("y")
    np.testing.assert_allclose(old.run(*case)["predictions"], start("cpp").run(*case)["predictions"])
    with pytest.raises(Declined):
        old.run("preprocessing.scaling.standard_scale", {}, data())


def test_a_missing_function_is_not_available_and_a_missing_file_an_error(start, tmp_path):
    with pytest.raises(Declined, match="has no n4m_method_find"):
        start("cpp", "libm.so.6").run(PLS, {}, data("y"))
    with pytest.raises(Refused, match="cannot load libn4m"):
        start("cpp", tmp_path / "libn4m.so").ask("describe")


def test_cpp_parses_every_double_exactly(start):
    exponents = np.arange(-300, 300)[:, None]
    awkward = [[np.nan, -0.0], [np.inf, -np.inf], [5e-324, np.finfo(float).max]]
    values = np.vstack([np.random.default_rng(2).normal(size=(600, 2)) * 10.0**exponents, awkward])
    assert start("cpp").load(values)["columns"] == [0, 2]  # `load` checks the digest


@pytest.mark.parametrize("rows", ["1,2\n3\n", "1,2\n3,4,5\n", "1,2\n3,x\n"])
def test_cpp_names_the_malformed_row(start, tmp_path, rows):
    (tmp_path / "bad.csv").write_text(f"a,b\n{rows}")
    with pytest.raises(Refused, match="row 2 is not 2 numbers"):
        start("cpp").ask("load", path=str(tmp_path / "bad.csv"), format="csv")
