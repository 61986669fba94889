"""Wavelet transforms from PyWavelets."""

from importlib.metadata import version
from typing import Any

import numpy as np
import pywt
from scipy import stats
from sklearn.decomposition import PCA, TruncatedSVD

from .catalog_parts import Outputs, only, row_by_row, transformed


def describe() -> dict[str, str]:
    return {name: version(name) for name in ("PyWavelets", "scikit-learn")}


def _bands(rows: Any, family: str, mode: str, level: int) -> Any:
    return pywt.wavedec(rows, family, mode, min(level, pywt.dwt_max_level(rows.shape[-1], family)))


def wavelet(data: Any, family: str, mode: str) -> Outputs:
    return transformed(data, lambda rows: np.hstack(pywt.dwt(rows, family, mode)))


def haar(data: Any) -> Outputs:
    return wavelet(data, "haar", "periodization")


def wavelet_denoise(
    data: Any, family: str, mode: str, level: int, threshold_mode: str, noise_estimator: str
) -> Outputs:
    def denoise(row: Any) -> Any:
        approximation, *details = _bands(row, family, mode, level)
        finest = details[-1]
        # 0.6745 is the constant as Donoho and Johnstone print it.
        noise = np.median(np.abs(finest)) / 0.6745 if noise_estimator == "median" else finest.std()
        limit = noise * np.sqrt(2 * np.log(len(row)))
        kept = [pywt.threshold(band, limit, threshold_mode) for band in details]
        return pywt.waverec([approximation, *kept], family, mode)[: len(row)]

    return row_by_row(data, denoise)


def wavelet_features(data: Any, family: str, mode: str, max_level: int, entropy: str) -> Outputs:
    only(entropy=(entropy, "energy"))

    def summarize(row: Any) -> Any:
        bands = _bands(row, family, mode, max_level)
        return np.ravel([(band.mean(), band.std(), band @ band, stats.entropy(band**2)) for band in bands])

    return row_by_row(data, summarize)


def _scores(data: Any, model: Any, family: str, mode: str, level: int) -> Outputs:
    def stacked(rows: Any) -> Any:
        return np.hstack(_bands(rows, family, mode, level))

    model.fit(stacked(data.X))
    return transformed(data, lambda rows: model.transform(stacked(rows)))


def wavelet_pca(data: Any, family: str, mode: str, max_level: int, n_components: float) -> Outputs:
    model = PCA(n_components if n_components < 1 else int(n_components), svd_solver="full")
    return _scores(data, model, family, mode, max_level)


def wavelet_svd(data: Any, family: str, mode: str, max_level: int, n_components: float) -> Outputs:
    model = TruncatedSVD(int(n_components), algorithm="arpack", random_state=0)
    return _scores(data, model, family, mode, max_level)
