"""evaluate.py TABLE: nested 5-fold cross-validation on every core. As in mpiwan, the fusers share the members' fits."""

import json
import sys

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from methods import MEMBERS, fuser, learner
from sklearn.model_selection import KFold, cross_val_predict

FUSERS = ["lr-f", "gpr-f"]
FOLDS = KFold(5, shuffle=True, random_state=1)


def squared_errors(x, y, train, test):
    held_out = np.column_stack([cross_val_predict(learner(name), x[train], y[train], cv=FOLDS) for name in MEMBERS])
    outputs = np.column_stack([learner(name).fit(x[train], y[train]).predict(x[test]) for name in MEMBERS])
    fused = [fuser(name).fit(held_out, y[train]).predict(outputs) for name in FUSERS]
    return ((np.column_stack([outputs, *fused]) - y[test, None]) ** 2).sum(0)


problems = [
    (name, target, rows[["seconds"]].to_numpy(), rows[column].to_numpy(float))
    for name, rows in pd.read_csv(sys.argv[1]).groupby("distribution")
    for target, column in [("rtt", "rtt_ms"), ("loss", "loss_percent")]
]
sums = Parallel(-1)(delayed(squared_errors)(x, y, *fold) for _, _, x, y in problems for fold in FOLDS.split(x))
results = [
    {"distribution": name, "target": target, "method": method, "rmse": (total / len(y)) ** 0.5}
    for (name, target, _, y), folds in zip(problems, np.split(np.array(sums), len(problems)))
    for method, total in zip(MEMBERS + FUSERS, folds.sum(0))
]
print(json.dumps({"results": results}))
