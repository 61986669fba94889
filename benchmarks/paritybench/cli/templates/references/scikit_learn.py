"""The oracle. It must share no computing code with the library that it judges."""

import sklearn
from sklearn.linear_model import Ridge


def describe():
    return {"scikit-learn": sklearn.__version__}


def ridge(data, alpha):
    model = Ridge(alpha=alpha, solver="svd").fit(data.X, data.y)
    return {"predictions": model.predict(data.X), "heldout": lambda: model.predict(data.X_heldout)}
