import zipfile
from pathlib import Path

import pytest
from tiny_library import Tiny, sections


@pytest.fixture
def tiny(tmp_path):
    return Tiny(tmp_path)


def test_the_first_changed_build_is_found_without_trying_them_all(tiny):
    builds = [tiny.build(f"v{index}", *["FACTOR=1.001"] * (index >= 5)) for index in range(9)]
    ran = tiny("bisect", *builds, "--algorithms", "judged", "unjudged")
    ((title, table),) = sections(ran.out).items()
    assert ran.status == 0 and ran.err.count("Trying") == 3
    assert title.startswith("First changed at v5=") and "(unchanged at v4=" in title
    assert "Gate 2 exact → drift" in table and "unjudged 5x2" in table


def test_a_build_is_skipped_for_the_rows_that_cannot_run_it(tiny):
    broken = tiny.build("c")
    Path(broken.partition("=")[2]).write_text("not a library")
    builds = [tiny.build("a"), tiny.build("b", "REFUSED"), broken, tiny.build("d", "FACTOR=2")]
    parts = sections(tiny("bisect", *builds, "--algorithms", "judged").out.replace(str(tiny.folder), ""))
    core, binding = (
        next(title for title, text in parts.items() if f"| {name} | Gate 2" in text)
        for name in ("core", "binding")
    )
    assert "skipped c=" in core and "unchanged at b=" in core
    assert "skipped b=" in binding and "unchanged at a=" in binding
    assert "refused this build" in parts["Skipped builds"] and "does not load" in parts["Skipped builds"]


def test_a_slowdown_is_bisected_on_request(tiny):
    builds = [tiny.build("a"), tiny.build("b", "SLOW"), tiny.build("c", "SLOW")]
    flags = ["--algorithms", "judged", "--only", "core"]
    assert "0 changed" in tiny("bisect", *builds, *flags).out
    ((title, table),) = sections(tiny("bisect", *builds, *flags, "--speed").out).items()
    assert title.startswith("First changed at b=") and "slower" in table


def test_releases_come_from_the_index_that_uv_is_set_to(tiny):
    (index := tiny.folder / "index").mkdir()
    for version in ("0.9", "1.0", "1.2", "1.9", "1.10", "2.0", "2.1"):
        build = tiny.build("release", *["FACTOR=1.001"] * (version in ("1.10", "2.0", "2.1")))
        with zipfile.ZipFile(index / f"tiny-{version}-py3-none-any.whl", "w") as wheel:
            wheel.write(build.partition("=")[2], "tiny/libtiny.so")
            record = f"tiny-{version}.dist-info"
            wheel.writestr(f"{record}/METADATA", f"Metadata-Version: 2.1\nName: tiny\nVersion: {version}\n")
            wheel.writestr(
                f"{record}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
            )
            wheel.writestr(f"{record}/RECORD", "")
    (settings := tiny.folder / "uv.toml").write_text(f'no-index = true\nfind-links = ["{index}"]\n')
    variables = {"UV_CONFIG_FILE": str(settings), "PARITYBENCH_HOME": str(tiny.folder / "home")}
    ran = tiny("bisect", "pypi:1.0", "pypi:2.0", "--algorithms", "judged", **variables)
    assert "Builds: pypi:1.0, pypi:1.2, pypi:1.9, pypi:1.10, pypi:2.0." in ran.out, ran.err
    assert list(sections(ran.out)) == ["First changed at pypi:1.10 (unchanged at pypi:1.9)"]


@pytest.mark.parametrize(
    ("builds", "message"),
    [
        ("pypi:1.0", "two builds or more"),
        ("pypi:1.10 pypi:1.9", "older release first"),
        ("pypi:1.0 a=missing.so pypi:2.0", "does not exist"),
    ],
)
def test_bad_input_is_one_line(tiny, builds, message):
    ran = tiny("bisect", *builds.split())
    assert (ran.status, ran.err.count("\n")) == (2, 1) and message in ran.err
