"""Real native builds with a fault: small libraries that forward to the installed libn4m."""

import subprocess

from paritybench.environments.builds import resolve_builds
from paritybench.registry.loader import load_suite

_SKEWED = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>

typedef struct { double* data; int64_t rows, cols, row_stride, col_stride; int dtype, reserved; } View;
typedef int Call(void*, void*, void*, void*);
int n4m_array_view(void*, View*);

static void skew(View* view) {
    for (int64_t i = 0; i < view->rows; i++)
        for (int64_t j = 0; j < view->cols; j++)
            view->data[i * view->row_stride + j * view->col_stride] *= 1.001;
}

int n4m_estimator_predict(void* context, void* estimator, void* x, View* out) {
    int status = ((Call*)dlsym(RTLD_NEXT, __func__))(context, estimator, x, out);
    if (!status) skew(out);
    return status;
}

int n4m_model_predict_alloc(void* context, void* model, void* x, void** out) {
    View view;
    int status = ((Call*)dlsym(RTLD_NEXT, __func__))(context, model, x, out);
    if (!status && !n4m_array_view(*out, &view)) skew(&view);
    return status;
}
"""


def wheel_library():
    (wheel,), _ = resolve_builds(load_suite().library, ["wheel"], None)
    return wheel.file


def build_shim(folder, source=_SKEWED):
    """By default, a libn4m whose predictions are 1.001 times the real ones."""
    folder.mkdir(parents=True, exist_ok=True)
    real, file = wheel_library(), folder / "libn4m.so"
    link = ["-Wl,--no-as-needed", real, f"-Wl,-rpath,{real.parent}", "-ldl"]
    subprocess.run(
        ["cc", "-shared", "-fPIC", "-o", file, "-xc", "-", "-xnone", *link],
        input=source,
        text=True,
        check=True,
    )
    return file
