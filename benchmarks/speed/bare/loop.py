"""usage: loop.py CSV CALLS. Prints the median milliseconds of fitting and predicting PLS through pls4all."""

import statistics
import sys
import time

import numpy as np
import pls4all

table = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
X, y = table[:, :-1].copy(), table[:, -1:].copy()
context, config = pls4all.Context(), pls4all.Config()
config.n_components, config.solver, config.scale_x, config.scale_y = 4, pls4all.Solver.SVD, False, False
times = []
for _ in range(int(sys.argv[2]) + 1):
    start = time.perf_counter()
    model = pls4all.Model.fit(context, config, X, y)
    predictions = model.predict(context, X)
    times.append(time.perf_counter() - start)
print(1e3 * statistics.median(times[1:]))
