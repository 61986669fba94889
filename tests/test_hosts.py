"""The R and Octave hosts, driven over the protocol as the engine drives them."""

import os
import uuid
import zlib
from pathlib import Path

import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression

from paritybench import r_environment
from paritybench.environments import prepare
from paritybench.registry.loader import all_backends, load_suite
from paritybench.workers.process import Declined, Fault, Refused, Worker
from paritybench.workers.reaper import MARK

SUITE = load_suite()
BACKENDS = {backend.name: backend for backend in all_backends(SUITE, SUITE.methods)}
REFERENCES = {"R": BACKENDS["ref_r_pls"], "m": BACKENDS["ref_matlab_plsregress"]}

AWKWARD = """é "q" 'r' \\n %s $(x) `y`"""

ADAPTERS = {
    "R": """
describe <- function() list(made = "1.0")
echo <- function(data, number, numbers, flag, text) list(
  X = data$X, number = number, numbers = numbers, flag = flag, text = keyed(text, 7))
count <- local({ calls <- 0; function(data) list(calls = calls <<- calls + 1) })
defer <- function(data) list(now = 1, later = function() { Sys.sleep(0.2); 2 })
nap <- function(data) { Sys.sleep(0.05); list() }
fixture <- function(data) list(size = file.size(data$file))
chatter <- function(data) { cat(rep('{"error": "octave:1> debug> "}\\n', 5000)); list(done = 1) }
fail <- function(data, text) stop(text)
decline <- function(data) not_available("not here")
words <- function(data) list(labels = factor(c("7", "3")))
crash <- function(data) tools::pskill(Sys.getpid(), 11)
""",
    "m": """
function adapter = probe()
  adapter.describe = @() struct('made', '1.0');
  adapter.echo = @(data, p) struct('X', data.X, 'number', p.number, 'numbers', p.numbers, 'flag', p.flag, ...
                                   'text', containers.Map({p.text}, 7));
  adapter.count = @count;
  adapter.defer = @(data, p) struct('now', 1, 'later', @() sleep_then(0.2, 2));
  adapter.nap = @(data, p) sleep_then(0.05, struct());
  adapter.fixture = @(data, p) struct('size', stat(data.file).size);
  adapter.chatter = @chatter;
  adapter.fail = @(data, p) error('%s', p.text);
  adapter.decline = @(data, p) error('paritybench:not_available', 'not here');
  adapter.words = @(data, p) struct('labels', '73');
  adapter.crash = @(data, p) sleep_then(5 + kill(getpid(), 9), 0);
end
function result = count(~, ~)
  persistent calls = 0;
  result.calls = ++calls;
end
function value = sleep_then(seconds, value)
  pause(seconds);
end
function result = chatter(~, ~)
  printf(repmat('{"error": "octave:1> debug> "}\\n', 1, 5000));
  result.done = 1;
end
""",
}


class Host:
    def __init__(self, suffix, folder, threads=1):
        self.suffix, self.folder = suffix, folder / AWKWARD
        self.folder.mkdir()
        self.adapter = self.write("probe", ADAPTERS[suffix])
        place = prepare(REFERENCES[suffix].runtime)
        variables = {f"{name}_THREADS": str(threads) for name in ("PARITYBENCH", "OPENBLAS_NUM", "OMP_NUM")}
        variables |= {"HOME": str(folder), "LC_ALL": "C.UTF-8", MARK: uuid.uuid4().hex, **place.variables}
        self.worker = Worker(place.command, variables, folder / "scratch", 2**32)
        self.hello = self.ask("hello")

    def write(self, name, text, subfolder=""):
        file = self.folder / subfolder / f"{name}.{self.suffix}"
        file.parent.mkdir(exist_ok=True)
        file.write_text(text, encoding="utf-8")
        return str(file)

    def ask(self, op, **fields):
        return self.worker.ask({"op": op, **fields}, 60)

    def load(self, values, name="table"):
        file = self.folder / f"{name}.csv"
        rows = [",".join(f"{value:.17g}".replace("nan", "NaN") for value in row) for row in values]
        file.write_text("\n".join([",".join(f"x{j}" for j in range(values.shape[1])), *rows, ""]))
        digest = self.ask("load", path=str(file), format="csv").digest
        assert digest == zlib.crc32(values.tobytes())
        return {"path": str(file), "columns": [0, values.shape[1]]}

    def bind(self, function, inputs=None, adapter=None, slot="slot", **params):
        fields = {"method": function, "target": "", "options": {}, "threads": 1, "inputs": inputs or {}}
        self.ask(
            "bind", slot=slot, adapter=adapter or self.adapter, function=function, params=params, **fields
        )

    def observe(self, *names, slot="slot"):
        files = self.ask("observe", slot=slot, names=names, folder=str(self.folder)).files
        return {name: np.load(file) for name, file in files.items()}

    def run(self, function, inputs=None, adapter=None, **params):
        self.bind(function, inputs, adapter, **params)
        self.ask("call", slot="slot", batch=1)
        return self.observe()


@pytest.fixture(scope="module", params=["R", "m"])
def host(request, tmp_path_factory):
    started = Host(request.param, tmp_path_factory.mktemp("host"))
    yield started
    started.worker.end()


def test_hello_names_the_process_that_computes(host):
    mapped = Path(f"/proc/{host.hello.pid}/maps").read_text()
    assert {"R": "libR.so", "m": "liboctinterp"}[host.suffix] in mapped
    described = host.ask("describe", adapter=host.adapter)
    assert described.versions == {"made": "1.0"}
    assert set(described.threads.values()) == {1}


@pytest.mark.parametrize(
    "values",
    [
        np.random.default_rng(0).normal(size=(601, 5)) * 10.0 ** np.arange(-300, 301)[:, None],
        np.array([[np.nan, -0.0, 5e-324, 1e22, 3.0]]),
        np.array([[np.nan], [1.0], [np.nan]]),
        np.empty((0, 3)),
    ],
    ids=["magnitudes", "one row", "one column", "no rows"],
)
def test_tables_are_parsed_bit_for_bit(host, values):
    inputs = {"X": host.load(values)}
    seen = host.run("echo", inputs, number=1, numbers=[1], flag=True, text="a")["X"]
    np.testing.assert_array_equal(seen, values, strict=True)


def test_parameters_arrive_as_exact_data(host):
    values = np.arange(12.0).reshape(3, 4)
    numbers = np.random.default_rng(1).lognormal(0, 30, 200).tolist()
    inputs = {"X": host.load(values) | {"columns": [1, 2]}}
    seen = host.run("echo", inputs, number=2**40 + 1, numbers=numbers, flag=False, text=AWKWARD)
    assert seen["X"].tolist() == [[1.0], [5.0], [9.0]]
    assert (seen["number"].item(), seen["flag"].item()) == (2**40 + 1, 0)
    assert seen["numbers"].ravel().tolist() == numbers
    assert seen["text"].tolist() == [(AWKWARD, 7.0)]


def test_a_fixture_is_passed_as_its_path(host):
    seen = host.run("fixture", {"file": {"path": host.adapter, "columns": None}})
    assert seen["size"].item() == Path(host.adapter).stat().st_size


def test_slots_keep_their_own_last_result(host):
    for slot, batch in (("first", 3), ("second", 4)):
        host.bind("count", slot=slot)
        host.ask("call", slot=slot, batch=batch)
    assert [host.observe(slot=slot)["calls"].item() for slot in ("first", "second")] == [3, 7]


def test_the_clock_covers_the_batch_and_no_deferred_work(host):
    host.bind("nap")
    napped = host.ask("call", slot="slot", batch=2)
    assert napped.seconds >= 0.099
    assert napped.cpu < napped.seconds / 2
    host.bind("defer")
    assert host.ask("call", slot="slot", batch=1).seconds < 0.2
    assert list(host.observe("now", "unknown")) == ["now"]
    assert host.observe("later")["later"].item() == 2


def test_printing_does_not_disturb_the_replies(host):
    assert host.run("chatter")["done"].item() == 1


def test_errors_are_in_the_languages_own_words_and_the_worker_goes_on(host):
    with pytest.raises(Refused) as raised:
        host.run("fail", text=AWKWARD)
    assert str(raised.value) == AWKWARD
    with pytest.raises(Refused, match=r"observation labels is of class (factor|char)"):
        host.run("words")
    with pytest.raises(Declined, match="not here"):
        host.run("decline")
    # Both languages have a `sum`, which must not pass for the adapter's.
    with pytest.raises(Declined, match="has no sum"):
        host.run("sum")
    assert host.run("defer")["now"].item() == 1


def test_an_adapter_without_its_package_fails_to_describe(host):
    text = {"R": "library(absent)", "m": "function adapter = needy()\n  pkg load absent\nend"}[host.suffix]
    with pytest.raises(Refused, match="absent"):
        host.ask("describe", adapter=host.write("needy", text))


def test_an_adapter_never_answers_for_another_of_its_name(host):
    text = {
        "R": "bind <- function(call) function() list(value = VALUE * call$params$factor)",
        "m": "function adapter = twin()\n  adapter.bind = @(call) @() outputs(call.params.factor);\nend\n"
        "function result = outputs(factor)\n  result.value = VALUE * factor;\nend",
    }[host.suffix]
    first, second = (host.write("twin", text.replace("VALUE", value), value) for value in "12")
    host.ask("describe", adapter=first)
    if host.suffix == "R":
        assert host.run("any", adapter=second, factor=10)["value"].item() == 20
    else:
        with pytest.raises(Refused, match="another adapter in this worker is named twin"):
            host.ask("describe", adapter=second)
    assert host.run("any", adapter=first, factor=10)["value"].item() == 10


@pytest.mark.parametrize("suffix", ["R", "m"])
def test_a_second_thread_is_reported_and_a_crash_ends_the_worker(suffix, tmp_path):
    host = Host(suffix, tmp_path, threads=2)
    try:
        pools = host.ask("describe", adapter=host.adapter).threads
        assert max(pools.values()) >= min(2, len(os.sched_getaffinity(0)))
        with pytest.raises(Fault, match=r"the worker (died|exited)"):
            host.run("crash")
    finally:
        host.worker.end()


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize(("solver", "targets"), [("simpls", 1), ("svd", 1), ("svd", 3), ("nipals", 3)])
def test_the_general_references_agree_with_scikit_learn(host, solver, targets, scale):
    adapter = str(
        REFERENCES[host.suffix].adapter / {"R": "pls_general.R", "m": "plsregress_pls.m"}[host.suffix]
    )
    if host.suffix == "m" and not list(Path("/usr/share/octave/packages").glob("statistics-*")):
        with pytest.raises(Refused, match="apt-get install octave-statistics"):
            host.ask("describe", adapter=adapter)
        pytest.skip("Octave's statistics package is not installed")
    rng = np.random.default_rng(2)
    rows = rng.normal(3, np.arange(8), size=(41, 8))  # the first column is constant
    X, heldout = rows[:40], rows[40:]
    y = X @ rng.normal(size=(8, targets)) + rng.normal(size=(40, targets))
    inputs = {
        name: host.load(values, name) for name, values in {"X": X, "y": y, "X_heldout": heldout}.items()
    }
    params = {"center_x": True, "center_y": True, "scale_x": scale, "scale_y": scale}
    if host.suffix == "m" and targets > 1:
        with pytest.raises(Declined, match="SIMPLS"):
            host.run("pls", inputs, adapter, n_components=3, solver=solver, **params)
        return
    seen = host.run("pls", inputs, adapter, n_components=3, solver=solver, **params)
    model = PLSRegression(3, scale=scale, tol=1e-28, max_iter=20_000).fit(X, y)
    expected = {
        "predictions": model.predict(X),
        "heldout": model.predict(heldout),
        "coefficients": model.coef_.T,
    }
    for name, values in expected.items():
        np.testing.assert_allclose(seen[name], values, rtol=1e-9, atol=1e-9, strict=True)


def test_a_suite_can_replace_a_default_pin():
    pins = r_environment("newer", "r-base=4.5.1", "r-ape=5.8_1").conda
    assert [pin for pin in pins if pin.startswith(("r-base", "r-ape"))] == ["r-base=4.5.1", "r-ape=5.8_1"]
