"""fit.py METHOD TRAIN TEST MODEL: reads a table, fits and saves. Then, in time that is not counted, scores the model."""

import json
import pickle
import sys
from time import perf_counter

import pandas as pd
from methods import learner


def read(path):
    table = pd.read_csv(path)
    return table.drop(columns="y").to_numpy(), table["y"].to_numpy()


def timed_fit(x, y):
    model = learner(method, jobs=-1)
    start = perf_counter()
    return model.fit(x, y), perf_counter() - start


method, train, test, out = sys.argv[1:]
x, y = read(train)
model, fit_seconds = timed_fit(x, y)
with open(out, "wb") as file:
    pickle.dump(model, file)

saved = perf_counter()
while fit_seconds < 1 and perf_counter() < saved + 0.5:
    fit_seconds = min(fit_seconds, timed_fit(x, y)[1])
x, y = read(test)
rmse = ((model.predict(x) - y) ** 2).mean() ** 0.5
print(json.dumps({"fitSeconds": fit_seconds, "rmse": rmse, "uncountedSeconds": perf_counter() - saved}))
