# A GitHub Actions workflow for the smoke: all 73 methods on all eight backends, against the stored oracles.
# It expects paritybench in the folder of that name, as a submodule for example.
name: parity smoke
on: [push, pull_request]

permissions:
  contents: read

jobs:
  smoke:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    env:
      PARITYBENCH_HOME: ${{ github.workspace }}/.paritybench
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/cache@v4
        with:
          path: .paritybench
          key: paritybench-${{ runner.arch }}-${{ hashFiles('paritybench/methods/*.py', 'paritybench/benchmarks/paritybench/registry/languages.py') }}
      # Build libn4m here, and add `--libn4m-build blas-omp --libn4m-root .` below. As it is, the wheel runs.
      - run: >-
          paritybench/scripts/paritybench run --algorithms all --sizes 100x50 --n-runs 2 --only-pls4all
          --timeout 120 --out-csv smoke.csv --junit smoke.xml
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: smoke
          path: smoke.*
