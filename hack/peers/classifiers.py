"""Times scikit-learn, or Intel's extension for it, for the Go program in classifiers/.

Reads one job as JSON on standard input (see peer.go), and prints {"seconds", "version", "predictions"} as JSON.
"""

import json
import signal
import sys
import time
from importlib.metadata import version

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


def arrays(split):
    train, test = (np.array(split[name]["Values"], float).reshape(-1, split[name]["Cols"]) for name in ("train", "test"))
    return train, np.array(split["labels"], int), test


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
    """Times the first split. Gives for each split the alarms, and the scores that rank its test rows."""
    predictions = []
    for index, (train, labels, test) in enumerate(job["splits"]):
        model = estimator(job["classifier"], job["params"], seed=index)
        alarms = np.empty(len(test), bool)

        def work():
            alarms[:] = model.fit(train, labels).predict(test)

        if index == 0:
            seconds = shortest_time(work, job["timing"])
        else:
            work()
        scores = model.decision_function(test) if hasattr(model, "decision_function") else model.predict_proba(test)[:, 1]
        predictions.append({"alarms": alarms.tolist(), "scores": scores.tolist()})
    return {"seconds": seconds, "predictions": predictions}


def grid_search(job):
    """Times the search alone, on the folds given, with the cores shared among fits."""
    from sklearn.model_selection import GridSearchCV, PredefinedSplit

    names = {"c": "C", "gamma": "gamma", "neighbors": "n_neighbors", "trees": "n_estimators"}
    grid = [{names[key]: [value] for key, value in point.items()} for point in job["grid"]]
    train, labels, _ = job["splits"][0]
    model = estimator(job["classifier"], job["params"], seed=0)
    if model.get_params().get("n_jobs"):
        model.set_params(n_jobs=1)
    search = GridSearchCV(model, grid, scoring="balanced_accuracy", cv=PredefinedSplit(job["folds"]), n_jobs=-1, refit=False)
    return {"seconds": shortest_time(lambda: search.fit(train, labels), job["timing"])}


def main():
    job = json.load(sys.stdin)
    job["splits"] = [arrays(split) for split in job["splits"]]
    versions = f"scikit-learn {version('scikit-learn')}"
    if job["intelex"]:
        import sklearnex

        sklearnex.patch_sklearn(verbose=False)
        versions = f"scikit-learn-intelex {version('scikit-learn-intelex')} on {versions}"
    result = grid_search(job) if job.get("grid") else fit_and_predict(job)
    json.dump(result | {"version": versions}, sys.stdout)


if __name__ == "__main__":
    main()
