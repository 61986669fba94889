"""Time `paritybench render` on 100,000 rows, and the HTML page that it writes, in headless Chromium.

python benchmarks/speed/rendering.py [--csv FILE] [--rows N]

The rows are those of a real run (or of FILE), repeated under other names and sizes with jittered numbers.
Rendering is also given as a ratio to a process that only reads the CSV with pandas.
"""

import argparse
import csv
import json
import random
import shutil
import statistics
import tempfile
import time
from itertools import count, islice
from pathlib import Path

from playwright.sync_api import sync_playwright

from speed.measuring import PEAK, measured, paritybench

_RUN = "--algorithms pls ridge_pls sparse_simpls --sizes 100x50 200x50 --threads 1 2 --n-runs 10"
_READ = f"import sys, pandas\npandas.read_csv(sys.argv[1])\n{PEAK}"
_NAMES = 70
_FILTERS = {
    "failures only": "failures=1",
    "search": "q=python+drift",
    "one backend": "backend=cpp",
    "no filter": "",
}
#: From the change of address to the frame after the one that shows it.
_FILTER = """async (hash) => {
  const start = performance.now();
  location.hash = hash;
  await new Promise((done) => addEventListener("hashchange", done, { once: true }));
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""


def varied(row: dict[str, str], copy: int, rng: random.Random) -> dict[str, str]:
    """Real rows seldom repeat a number, and a renderer that met the same text again would be flattered."""
    name, n = f"{row['algorithm']}_{copy % _NAMES}", str(int(row["n"]) + 1000 * (copy // _NAMES))
    command = row["command"].replace(row["algorithm"], name).replace(f" {row['n']}x", f" {n}x")
    changed, factor = {"algorithm": name, "n": n, "command": command}, rng.uniform(0.5, 2)
    for column in ("median_ms", "min_ms", "max_ms", "ci_low_ms", "ci_high_ms", "cpu_ms"):
        changed[column] = row[column] and f"{float(row[column]) * factor:.6g}"
    for column, digits in (("samples_ms", 6), ("residuals", 2)):
        numbers = (f"{value * factor:.{digits}g}" for value in json.loads(row[column] or "[]"))
        changed[column] = row[column] and f"[{','.join(numbers)}]"
    return row | changed


def enlarge(source: Path, target: Path, rows: int) -> None:
    with source.open(newline="", encoding="utf-8") as stream:
        real = list(csv.DictReader(stream))
    rng = random.Random(1)
    with target.open("w", newline="", encoding="utf-8") as stream:
        writer = csv.DictWriter(stream, list(real[0]))
        writer.writeheader()
        writer.writerows(islice((varied(row, copy, rng) for copy in count() for row in real), rows))


def browse(index: Path) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        page.goto(index.as_uri())
        page.wait_for_selector("#matrix .chip")
        print(f"page usable: {time.perf_counter() - start:.2f} s (limit 2)")
        rounds = [[page.evaluate(_FILTER, address) for address in _FILTERS.values()] for _ in range(5)]
        for name, times in zip(_FILTERS, zip(*rounds, strict=True), strict=True):
            print(f"{name}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms (limit 200)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--csv", type=Path, help="real rows to repeat (default: run three methods)")
    parser.add_argument("--rows", type=int, default=100_000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if not args.csv:
            paritybench("run", *_RUN.split(), "--results-dir", folder)
        large = folder / "large.csv"
        enlarge(args.csv or folder / "latest.csv", large, args.rows)
        reading, _ = measured(_READ, large)
        seconds, peak = paritybench(
            "render", "--csvs", large, "--out", folder / "a.md", "--html", folder / "html"
        )
        print(
            f"render, {args.rows} rows ({large.stat().st_size / 1e6:.0f} MB): {seconds:.1f} s (limit 15), "
            f"{peak:.0f} MB, {seconds / reading:.1f} times reading alone ({reading:.1f} s)"
        )
        browse(folder / "html" / "index.html")


if __name__ == "__main__":
    main()
