"""Chooses the next setting to try, by Bayesian optimisation of a composite function (Astudillo and Frazier, 2019).

Each measure gets a Gaussian process of its own. Measures vary smoothly with the options, whereas the distance from the
targets has a crease at each target, so this needs far fewer settings than modelling the distance would.
"""

from __future__ import annotations

import warnings
from collections.abc import Collection, Sequence

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel

from ..statistics.sample_matrix import FloatArray
from .candidates import Candidate
from .goals import Goal
from .space import Point, Points, SettingSpace

_POOL, _DRAWS, _CLIMBS, _NEAR = 1024, 128, 3, 128
_FAMILIARITY = 1.0  # Of settings that promise as much, prefer those that are more like the game's own.
_REFIT_GROWTH = 1.25  # Fitting the kernel's parameters is slow, so it waits until the data has grown this much.


class _Model:
    """A Gaussian process for one goal's measure, on a scale where it has no bounds."""

    def __init__(self, goal: Goal, width: int) -> None:
        self._goal, self._fitted_at = goal, 0
        smooth = ConstantKernel(2, (0.1, 100)) * Matern(np.ones(width), (0.1, 30), nu=2.5)
        self._kernel = smooth + WhiteKernel(1e-3, (1e-6, 0.3))  # The second stands for what is rugged in the rules.

    def fit(self, features: FloatArray, values: FloatArray, errors: FloatArray) -> None:
        warp = self._goal.warp
        warped, noise = warp(values), (warp(values + errors) - warp(values - errors)) / 2
        refit = len(values) >= _REFIT_GROWTH * self._fitted_at
        self._constant = float(values[0]) if np.ptp(values) < 1e-3 else None  # As `unfinished` nearly always is.
        if self._constant is not None:
            return
        self._process = GaussianProcessRegressor(
            self._kernel,
            alpha=np.minimum(noise**2 / (warped.var() or 1), 1) + 1e-8,
            optimizer="fmin_l_bfgs_b" if refit else None,
            normalize_y=True,
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # As when an option makes no difference.
            self._process.fit(features, warped)
        if refit:
            self._kernel, self._fitted_at = self._process.kernel_, len(values)

    def sample_misses(self, features: FloatArray, normals: FloatArray) -> FloatArray:
        """A row of possible misses for each setting."""
        if self._constant is not None:
            return np.full((len(features), len(normals)), self._goal.miss(self._constant))
        mean, deviation = self._process.predict(features, return_std=True)
        return self._goal.miss(self._goal.unwarp(mean[:, None] + deviation[:, None] * normals))


class Surrogate:
    def __init__(self, space: SettingSpace, goals: Sequence[Goal], rng: np.random.Generator) -> None:
        self._space, self._goals, self._rng = space, goals, rng
        self._models = [_Model(goal, space.features(np.array([space.own])).shape[1]) for goal in goals]
        self._normals = rng.standard_normal((len(goals), _DRAWS))

    def propose(self, measured: Sequence[Candidate], failed: Collection[Point]) -> Point | None:
        """The untried setting with the greatest expected improvement. `failed` are those that gave no figures."""
        space, points = self._space, np.array([each.point for each in measured])
        for place, model in enumerate(self._models):
            values, errors = np.array([each.figures[place] for each in measured]).T
            model.fit(space.features(points), values, errors)
        ranked = sorted(measured, key=lambda each: each.distance)
        tried = {*failed, *(each.point for each in measured)}
        if space.size <= _POOL:
            pool = np.array(list(space.all_points()))
        else:
            anywhere = space.from_unit(self._rng.random((_POOL, len(space.axes))))
            pool = np.vstack([anywhere, *(self._near(each.point) for each in ranked[:3])])
        best: Point | None = None
        for _ in range(_CLIMBS):
            pool = np.array([row for row in np.unique(pool, axis=0).tolist() if tuple(row) not in tried])
            if not len(pool):
                break
            scores = self._improvement(pool, ranked[0].distance) * self._chance_of_figures(pool, points, failed)
            scores *= np.exp(-_FAMILIARITY * space.changes_from_own(pool))
            leaders = [tuple(row) for row in pool[np.argsort(-scores, kind="stable")[:3]].tolist()]
            best, pool = leaders[0], np.vstack([leaders, *map(self._near, leaders)])
        return best

    def _near(self, point: Point) -> Points:
        """Points at all distances from one, most of them close."""
        sizes = np.array([len(axis.values) for axis in self._space.axes])
        reach = sizes ** self._rng.random((_NEAR, 1)) / 2
        steps = np.rint(self._rng.standard_normal((_NEAR, len(sizes))) * reach).astype(np.int64)
        beside = np.eye(len(sizes), dtype=np.int64)
        return np.asarray(np.clip(np.array(point) + np.vstack([steps, beside, -beside]), 0, sizes - 1))

    def _improvement(self, pool: Points, best: float) -> FloatArray:
        """The expected improvement. A trace is added, so that settings can be ranked even if no draw improves."""
        features = self._space.features(pool)
        misses = [model.sample_misses(features, row) for model, row in zip(self._models, self._normals, strict=True)]
        distances = np.sqrt(sum(each**2 for each in misses))
        return np.asarray(np.maximum(best - distances, 0).mean(axis=1) + 1e-9 / (distances.min(axis=1) + 1e-3))

    def _chance_of_figures(self, pool: Points, measured: Points, failed: Collection[Point]) -> FloatArray:
        """Settings are likely to fail as their neighbours did: a mean weighted by inverse distance."""
        if not failed:
            return np.ones(len(pool))
        known = self._space.features(np.vstack([measured, np.array(list(failed))]))
        weights = 1 / (((self._space.features(pool)[:, None] - known) ** 2).sum(axis=2) + 1e-12) ** 2
        return np.asarray(weights[:, : len(measured)].sum(axis=1) ** 2 / weights.sum(axis=1) ** 2)
