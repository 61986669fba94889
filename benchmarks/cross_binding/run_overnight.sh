#!/usr/bin/env bash
# The overnight run: each method's own cell, or with FULL_MATRIX=1 a sweep of sizes, threads and builds too.
# Lists are space-separated. Further arguments go to `paritybench run`, as in `--budget 8h`.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")

if [ "${FULL_MATRIX:-0}" = 1 ]; then
    : "${SIZES:=100x50 100x500 100x2500 500x50 500x500 500x2500 2500x50 2500x500 2500x2500 10000x50 10000x500}"
    : "${THREADS:=1 3 10}" "${BUILDS:=all-cpu}"
fi

set -f # the lists below are split into words, but never globbed
exec "$here/../../scripts/paritybench" run \
    --algorithms ${ALGORITHMS:-all} ${SIZES:+--sizes $SIZES} \
    --threads ${THREADS:-1} --libn4m-build ${BUILDS:-wheel} \
    --reference-backends "${REFERENCE_BACKENDS:-registry}" \
    --n-runs "${N_RUNS:-10}" --timeout "${TIMEOUT:-300}" \
    --results-dir "$here/results" --out-csv "${OUT_CSV:-$here/results/full_matrix.csv}" --dashboard "$@"
