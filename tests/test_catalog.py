"""The catalog against the real libn4m's manifest."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from paritybench.errors import UsageError
from paritybench.registry.loader import DEFAULT_REGISTRY, check_methods, load_suite

SUITE = load_suite()

from methods import catalog  # noqa: E402 (loading the registry puts its folder on the path)

LIBRARY = next(Path(find_spec("pls4all").origin).parent.glob("lib/libn4m*"))


@pytest.fixture(scope="module")
def manifest():
    return {spec["method_id"]: spec for spec in catalog.read_manifest(LIBRARY)}


@pytest.fixture(scope="module")
def methods():
    return catalog.catalog(LIBRARY)


def test_each_manifest_method_is_canonical_or_in_the_tables(manifest, methods):
    canonical = {method.target for method in SUITE.methods}
    assert len(manifest) == 210
    assert {method.name for method in methods} == set(catalog.TABLE) == set(manifest) - canonical
    check_methods(SUITE, [*SUITE.methods, *methods])


def test_every_parameter_with_a_value_is_pinned_and_no_other(manifest, methods):
    for method in methods:
        declared = manifest[method.target]["params"]
        needed = {p["name"] for p in declared if p["required"] or p["name"] == "seed" or p["default"]}
        assert needed <= set(method.params) <= {p["name"] for p in declared}, method.name


def test_most_methods_have_a_strict_oracle(methods):
    assert sum(method.strict for method in methods) >= 95


def test_a_method_that_a_new_library_adds_is_uncovered(manifest):
    added = {**manifest["augmentation.noise.gaussian_noise"], "method_id": "augmentation.noise.pls"}
    method = catalog.method_of(added)
    assert (method.family, method.references, method.observations) == ("uncovered", (), ())
    assert set(method.params) == {"sigma", "seed"}
    assert method.function not in {known.function or known.name for known in SUITE.methods}


def test_a_file_that_is_no_library_is_refused(tmp_path):
    impostor = tmp_path / "libn4m.so"
    impostor.write_text("not a library")
    with pytest.raises(UsageError, match=r"cannot read the method manifest of .*libn4m\.so: OSError"):
        catalog.catalog(impostor)


def test_the_engine_does_not_load_the_library():
    script = (
        "import sys, psutil\n"
        "from pathlib import Path\n"
        "from paritybench.registry.loader import load_suite\n"
        "print(len(load_suite(Path(sys.argv[1])).catalog(Path(sys.argv[2]))))\n"
        "print([m.path for m in psutil.Process().memory_maps() if 'libn4m' in m.path])\n"
    )
    command = [sys.executable, "-c", script, DEFAULT_REGISTRY, LIBRARY]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert printed.split() == [str(len(catalog.TABLE)), "[]"]
