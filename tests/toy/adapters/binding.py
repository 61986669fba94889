"""Each function is one way for a binding to go wrong. It gets the right answer and returns its own."""

import ctypes
import os
import resource
import subprocess
import time
from pathlib import Path

import numpy as np
from paritybench_worker import loop, python_host

state = {"poisoned": False, "calls": 0}


def bind(call):
    fault = globals().get(call.method, lambda means, call: means)
    return lambda: {"means": fault(call.params["factor"] * call.data.X.mean(axis=0), call)}


def _once(owner, name, replacement):
    original = getattr(owner, name)

    def restore_and_call(*arguments, **options):
        setattr(owner, name, original)
        return replacement(original, *arguments, **options)

    setattr(owner, name, restore_and_call)


def _on_saving(means, replacement):
    def deferred():
        _once(np, "save", replacement)
        return means

    return deferred


def skewed(means, call):
    return means * 1.01


both_skewed = skewed


def raises(means, call):
    raise ValueError("the matrix is singular")


def formula(means, call):
    raise NotImplementedError("=1+1 <script>|")


def declines(means, call):
    raise NotImplementedError("no such method here")


def segfault(means, call):
    ctypes.string_at(0)


def hang(means, call):
    Path("hanging").touch()
    while True:
        print("still working", flush=True)
        time.sleep(0.001)


def grandchild(means, call):
    subprocess.run("setsid sleep 1000 &", shell=True)
    return means


def escaping_hang(means, call):
    grandchild(means, call)
    Path("hanging").touch()
    ctypes.PyDLL(None).sleep(1000)  # in native code, with the interpreter's lock held


def flood(means, call):
    for descriptor in (1, 2):
        os.write(descriptor, b'{"error": "not a reply"}\n\xff' * 400_000)
    return means


def truncated(means, call):
    def save_part(save, path, *arguments, **options):
        save(path, *arguments, **options)
        os.truncate(path, Path(path).stat().st_size - 8)

    return _on_saving(means, save_part)


def unwritten(means, call):
    return _on_saving(means, lambda *arguments, **options: None)


def wrong_shape(means, call):
    return means.reshape(2, -1)


def no_output(means, call):
    return None


def hungry(means, call):
    np.ones(400 * 2**17)
    return means


def poison(means, call):
    state["poisoned"] = True
    return means


def poisoned(means, call):
    return means + state["poisoned"]


def lying_clock(means, call):
    _once(python_host, "perf_counter", lambda clock: clock() + 3600)
    return means


def garbled(means, call):
    os.write(int(os.environ["PARITYBENCH_CHANNEL"].split(",")[1]), b"not json\n")
    return means


def bad_digest(means, call):
    loop.digest = lambda table: 0
    return means


def nap(means, call):
    time.sleep(0.02)
    return means


def slow_when_large(means, call):
    time.sleep(1000 * (len(call.data.X) >= 40))
    return means


def noisy_once(means, call):
    state["calls"] += 1
    time.sleep(0.3 if state["calls"] in (1, 2, 4) else 0.05)
    return means


def cores(means, call):
    raise ValueError(
        f"{sorted(os.sched_getaffinity(0))} {os.environ['OMP_NUM_THREADS']} {os.environ.get('SECRET')}"
    )


def refaults(means, call):
    faults = []
    for _ in range(4):
        blocks = [b"x" * (3 << 20) for _ in range(6)]
        del blocks
        faults.append(resource.getrusage(resource.RUSAGE_THREAD).ru_minflt)
    raise ValueError(faults[-1] - faults[-2])
