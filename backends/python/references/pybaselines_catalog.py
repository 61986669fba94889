"""Baseline corrections from pybaselines."""

from typing import Any

import pybaselines

from .catalog_parts import Outputs, only, row_by_row


def describe() -> dict[str, str]:
    return {"pybaselines": pybaselines.__version__}


def _corrected(data: Any, algorithm: str, **settings: Any) -> Outputs:
    fit = getattr(pybaselines.Baseline(), algorithm)
    return row_by_row(data, lambda row: row - fit(row, **settings)[0])


def airpls(data: Any, lam: float, max_iter: int, tol: float) -> Outputs:
    return _corrected(data, "airpls", lam=lam, max_iter=max_iter, tol=tol)


def arpls(data: Any, lam: float, max_iter: int, tol: float) -> Outputs:
    return _corrected(data, "arpls", lam=lam, max_iter=max_iter, tol=tol)


def asls(data: Any, lam: float, p: float, max_iter: int, tol: float) -> Outputs:
    return _corrected(data, "asls", lam=lam, p=p, max_iter=max_iter, tol=tol)


def beads(data: Any, lam_0: float, lam_1: float, lam_2: float, max_iter: int, tol: float) -> Outputs:
    return _corrected(data, "beads", lam_0=lam_0, lam_1=lam_1, lam_2=lam_2, max_iter=max_iter, tol=tol)


def detrend(data: Any, polyorder: int) -> Outputs:
    return _corrected(data, "poly", poly_order=polyorder)


def iasls(
    data: Any, lam: float, p: float, lam_1: float, polyorder: int, diff_order: int, max_iter: int, tol: float
) -> Outputs:
    only(polyorder=(polyorder, 2))
    return _corrected(
        data, "iasls", lam=lam, p=p, lam_1=lam_1, diff_order=diff_order, max_iter=max_iter, tol=tol
    )


def imodpoly(data: Any, polyorder: int, max_iter: int, tol: float) -> Outputs:
    return _corrected(data, "imodpoly", poly_order=polyorder, max_iter=max_iter, tol=tol)


def imodpoly_peaks_kept(data: Any, polyorder: int, max_iter: int, tol: float) -> Outputs:
    return _corrected(
        data, "imodpoly", poly_order=polyorder, max_iter=max_iter, tol=tol, mask_initial_peaks=False
    )


def modpoly(data: Any, polyorder: int, max_iter: int, tol: float) -> Outputs:
    return _corrected(data, "modpoly", poly_order=polyorder, max_iter=max_iter, tol=tol)


def rolling_ball(data: Any, half_window: int, smooth_half_window: int) -> Outputs:
    return _corrected(data, "rolling_ball", half_window=half_window, smooth_half_window=smooth_half_window)


def snip(data: Any, max_half_window: int) -> Outputs:
    return _corrected(data, "snip", max_half_window=max_half_window)
