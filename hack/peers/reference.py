"""Writes scikit-learn's answers on simulated rows, which the logistic and SVM tests compare against.

Usage: python hack/peers/reference.py
"""

import json
from pathlib import Path

import numpy as np
import sklearn
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

LEARNERS = Path(__file__).resolve().parents[2] / "internal" / "learn"
WEIGHTINGS = {False: None, True: "balanced"}


def simulate(rng, rows):
    """Four correlated columns, and a rarer class whose boundary is curved and noisy."""
    x = (rng.normal(size=(rows, 4)) * 0.8 + rng.normal(size=(rows, 1)) * 0.6).round(2)
    return x, x[:, 0] - 0.5 * x[:, 1] + 0.5 * x[:, 2] ** 2 + 0.5 * rng.normal(size=rows) > 1.5


def logistic_fits(x, y):
    for balanced, weighting in WEIGHTINGS.items():
        for c in (1e-5, 0.01, 1, 1e4):
            model = LogisticRegression(C=c, class_weight=weighting, solver="newton-cholesky", tol=1e-12).fit(x, y)
            yield {"c": c, "balanced": balanced, "weights": model.coef_[0].tolist(), "intercept": model.intercept_[0]}


def svm_fits(x, y, probes):
    for balanced, weighting in WEIGHTINGS.items():
        for c, gamma in ((100, 0.001), (0.1, 0.1), (1, 0.1), (100, 0.1), (10, 1), (1, 10)):
            # A tight tolerance, so that the whole of any difference is ours.
            model = SVC(C=c, gamma=gamma, class_weight=weighting, tol=1e-7).fit(x, y)
            scores = model.decision_function(probes).round(6).tolist()
            yield {"c": c, "gamma": gamma, "balanced": balanced, "scores": scores}


def write(package, **fields):
    origin = f"scikit-learn {sklearn.__version__} on simulated rows, written by hack/peers/reference.py"
    path = LEARNERS / package / "testdata" / "sklearn.json"
    path.parent.mkdir(exist_ok=True)
    lines = (f"{json.dumps(name)}: {json.dumps(value)}" for name, value in {"origin": origin, **fields}.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main():
    rng = np.random.default_rng(1)
    x, y = simulate(rng, 600)
    probes, _ = simulate(rng, 50)
    rows = {"cols": x.shape[1], "x": x.ravel().tolist(), "y": y.tolist()}
    write("logistic", **rows, fits=list(logistic_fits(x, y)))
    write("svm", **rows, probes=probes.ravel().tolist(), fits=list(svm_fits(x, y, probes)))


if __name__ == "__main__":
    main()
