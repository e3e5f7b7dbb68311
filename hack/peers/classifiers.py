"""Times scikit-learn, or Intel's extension for it, for the Go program in classifiers/.

Reads one job as JSON on standard input (see peer.go), and prints {"seconds", "version"} as JSON.
"""

import json
import signal
import sys
import time
from importlib.metadata import version
from pathlib import Path

import numpy as np


def estimator(name, params, seed):
    # Imported late, because Intel's extension has to replace these classes first.
    from sklearn import ensemble, linear_model, neighbors, svm

    match name:
        case "logistic":
            # The quickest solver for many rows and few columns.
            return linear_model.LogisticRegression(C=params["c"], class_weight="balanced", solver="newton-cholesky")
        case "svm":
            return svm.SVC(C=params["c"], gamma=params["gamma"], class_weight="balanced")
        case "knn":
            return neighbors.KNeighborsClassifier(n_neighbors=params["neighbors"], n_jobs=-1)
        case "forest":
            return ensemble.RandomForestClassifier(n_estimators=params["trees"], n_jobs=-1, random_state=seed)
    raise ValueError(f"unknown classifier {name}")


def read_split(folder, cols):
    train, test = (np.fromfile(Path(folder, name), "<f8").reshape(-1, cols) for name in ("train", "test"))
    return train, np.fromfile(Path(folder, "labels"), np.uint8).astype(int), test


def shortest_time(work, timing):
    """Follows the same rule as timing.shortest in Go. A run past the limit ends this process with SIGALRM."""
    times = []
    while len(times) < timing["runs"] and sum(times) < timing["budget"]:
        signal.setitimer(signal.ITIMER_REAL, timing["limit"])
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
        signal.setitimer(signal.ITIMER_REAL, 0)
    return min(times)


def fit_and_predict(job):
    """Times the first split. Leaves in each split's folder the alarms, and the scores that rank its test rows."""
    for index, folder in enumerate(job["splits"]):
        train, labels, test = read_split(folder, job["cols"])
        model = estimator(job["classifier"], job["params"], seed=index)
        alarms = np.empty(len(test), bool)

        def work():
            alarms[:] = model.fit(train, labels).predict(test)

        if index == 0:
            seconds = shortest_time(work, job["timing"])
        else:
            work()
        scores = model.decision_function(test) if hasattr(model, "decision_function") else model.predict_proba(test)[:, 1]
        alarms.tofile(Path(folder, "alarms"))
        scores.astype("<f8").tofile(Path(folder, "scores"))
    return seconds


def grid_search(job):
    """Times the search alone, on the folds given, with the cores shared among fits."""
    from sklearn.model_selection import GridSearchCV, PredefinedSplit

    names = {"c": "C", "gamma": "gamma", "neighbors": "n_neighbors", "trees": "n_estimators"}
    grid = [{names[key]: [value] for key, value in point.items()} for point in job["grid"]]
    train, labels, _ = read_split(job["splits"][0], job["cols"])
    model = estimator(job["classifier"], job["params"], seed=0)
    if model.get_params().get("n_jobs"):
        model.set_params(n_jobs=1)
    search = GridSearchCV(model, grid, scoring="balanced_accuracy", cv=PredefinedSplit(job["folds"]), n_jobs=-1, refit=False)
    return shortest_time(lambda: search.fit(train, labels), job["timing"])


def main():
    job = json.load(sys.stdin)
    versions = f"scikit-learn {version('scikit-learn')}"
    if job["intelex"]:
        import sklearnex

        sklearnex.patch_sklearn(verbose=False)
        versions = f"scikit-learn-intelex {version('scikit-learn-intelex')} on {versions}"
    seconds = grid_search(job) if job.get("grid") else fit_and_predict(job)
    json.dump({"seconds": seconds, "version": versions}, sys.stdout)


if __name__ == "__main__":
    main()
