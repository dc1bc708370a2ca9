"""scikit-learn's learners at the settings of estimators/regression/method.ts. Each imports only what it needs."""

import warnings

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin

warnings.simplefilter("ignore")

MEMBERS = ["eot", "gpr", "lr", "rt", "svm"]
# An exact search on 18,000 rows would take most of an hour, so the peer too searches on a subset. Its fit is exact.
GPR_SEARCH_ROWS = 1500


def skewness(values):
    return np.mean(((values - values.mean()) / (values.std() or 1)) ** 3)


def knee_of(values):
    if skewness(values) <= 2 or values.min() < 0:
        return 0
    knee = np.quantile(values[values > 0], 0.1)
    return knee if skewness(np.arcsinh(values / knee)) < 0.9 * skewness(values) else 0


class Scaled(RegressorMixin, BaseEstimator):
    """Compresses heavy tails, and standardises the features and the target."""

    def __init__(self, learner, compress=True):
        self.learner, self.compress = learner, compress

    def compressed(self, x):
        return np.column_stack([np.arcsinh(c / k) if k else c for c, k in zip(x.T, self.knees_)])

    def scores(self, x):
        return (self.compressed(x) - self.centre_) / self.spread_

    def fit(self, x, y):
        self.knees_ = [knee_of(column) if self.compress else 0 for column in x.T]
        plain = self.compressed(x)
        self.centre_, self.spread_ = plain.mean(0), np.where(plain.std(0) > 0, plain.std(0), 1)
        self.mean_, self.deviation_ = y.mean(), y.std() or 1
        self.learner.fit(self.scores(x), (y - self.mean_) / self.deviation_)
        return self

    def predict(self, x):
        return self.mean_ + self.deviation_ * self.learner.predict(self.scores(x))


class Gpr(RegressorMixin, BaseEstimator):
    def __init__(self, least_length_scale):
        self.least_length_scale = least_length_scale

    def fit(self, x, y):
        from sklearn.gaussian_process import GaussianProcessRegressor
        from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

        least = self.least_length_scale
        kernel = ConstantKernel() * RBF(max(x.shape[1] ** 0.5, least), (least, 1000)) + WhiteKernel(0.3)
        rows = np.random.default_rng(1).permutation(len(y))[:GPR_SEARCH_ROWS]
        self.process_ = GaussianProcessRegressor(kernel).fit(x[rows], y[rows])
        if len(y) > GPR_SEARCH_ROWS:
            self.process_ = GaussianProcessRegressor(self.process_.kernel_, optimizer=None).fit(x, y)
        return self

    def predict(self, x):
        return self.process_.predict(x)


def fuser(name):
    return learner("lr") if name == "lr-f" else Scaled(Gpr(4), compress=False)


def learner(name, jobs=None):
    if name == "lr":
        from sklearn.linear_model import LinearRegression

        return LinearRegression()
    if name == "rt":
        from sklearn.tree import DecisionTreeRegressor

        return DecisionTreeRegressor(min_samples_leaf=5, random_state=1)
    if name == "svm":
        from sklearn.svm import SVR

        return Scaled(SVR(C=1, epsilon=0.1, gamma="auto"))
    if name == "gpr":
        return Scaled(Gpr(0.03))
    if name == "mlp":
        from sklearn.neural_network import MLPRegressor

        # scikit-learn has no Levenberg-Marquardt; L-BFGS is its nearest.
        return Scaled(MLPRegressor(hidden_layer_sizes=(16,), activation="tanh", solver="lbfgs", random_state=1))

    from sklearn import ensemble
    from sklearn.model_selection import KFold

    if name == "eot":
        return ensemble.GradientBoostingRegressor(min_samples_leaf=5, random_state=1)
    if name == "mart":
        return ensemble.GradientBoostingRegressor(
            n_estimators=25, learning_rate=0.2, max_leaf_nodes=40, max_depth=None, random_state=1
        )
    if name in ("bagging", "extra-trees"):
        forest = ensemble.RandomForestRegressor if name == "bagging" else ensemble.ExtraTreesRegressor
        return forest(25, n_jobs=jobs, random_state=1)
    members = [(member, learner(member)) for member in MEMBERS]
    return ensemble.StackingRegressor(members, fuser(name), cv=KFold(5, shuffle=True, random_state=1), n_jobs=jobs)
