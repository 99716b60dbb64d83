"""Fits the weights of explore's signals to issues whose fixes are known, and cross-validates them.

A file's chance of being the one to fix is taken to grow as the exponential of its score. The
weights that make the real fixes likeliest are found by Newton's method.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import mul

Vector = list[float]

PENALTY = 0.3  # Of half the squared weights. It keeps signals that overlap from cancelling out.
FOLDS = 5


@dataclass(frozen=True)
class Shortlist:
    """The signals of a question's candidates."""

    right: list[Vector]
    wrong: list[Vector]
    complete: bool  # Every file of the fix is a candidate.


def dot(a: Sequence[float], b: Sequence[float]) -> float:
    total: float = sum(map(mul, a, b))
    return total


def place(right: Vector, wrong: Vector) -> int:
    """How many of the best scores it takes to have all the right ones, if ties are lost."""
    worst = min(right)
    return len(right) + sum(score >= worst for score in wrong)


def solve(matrix: list[Vector], vector: Vector) -> Vector:
    """Gauss-Jordan elimination. The matrix is positive definite, so no pivot is zero."""
    rows = [[*row, value] for row, value in zip(matrix, vector, strict=True)]
    for i in range(len(rows)):
        pivot = [value / rows[i][i] for value in rows[i]]
        rows = [[a - row[i] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[i] = pivot
    return [row[-1] for row in rows]


def contests(shortlists: list[Shortlist]) -> Iterator[tuple[float, list[Vector]]]:
    """Each right file, first, against the wrong ones, with its share of its question."""
    for shortlist in shortlists:
        for right in shortlist.right:
            yield 1 / len(shortlist.right), [right, *shortlist.wrong]


def newton_step(shortlists: list[Shortlist], weights: Vector) -> Vector:
    signals = range(len(weights))
    slope = [PENALTY * weight for weight in weights]
    curve = [[PENALTY * (i == j) for j in signals] for i in signals]
    for share, files in contests(shortlists):
        odds = [math.exp(dot(file, weights)) for file in files]
        total = sum(odds)
        columns = list(zip(*files, strict=True))
        likely = [list(map(mul, column, odds)) for column in columns]
        means = [sum(column) / total for column in likely]
        for i in signals:
            slope[i] += share * (means[i] - files[0][i])
            for j in range(i + 1):
                curve[i][j] += share * (dot(likely[i], columns[j]) / total - means[i] * means[j])
                curve[j][i] = curve[i][j]
    return solve(curve, slope)


def fit(shortlists: list[Shortlist], start: Vector | None = None) -> Vector:
    """There is one best, so a `start` near it only saves time."""
    weights = start or [0.0] * len(next(contests(shortlists))[1][0])
    while (size := max(map(abs, step := newton_step(shortlists, weights)))) > 0.005:
        # A whole step overshoots while the weights are far from the best.
        weights = [a - b / max(size, 1) for a, b in zip(weights, step, strict=True)]
    return weights


def folds_of(groups: list[str]) -> list[int]:
    """A fold for each question, which keeps each group together and the folds near in size."""
    sizes, fold_of = [0] * FOLDS, {}
    for group in sorted(dict.fromkeys(groups), key=groups.count, reverse=True):
        fold_of[group] = fold = sizes.index(min(sizes))
        sizes[fold] += groups.count(group)
    return [fold_of[group] for group in groups]


def cross_validate(shortlists: list[Shortlist], groups: list[str], start: Vector) -> list[float]:
    """Each question's place under weights fitted without its fold; infinite if unlisted."""
    folded = list(zip(shortlists, folds_of(groups), strict=True))
    weights = [fit([each for each, fold in folded if fold != held], start) for held in range(FOLDS)]
    return [
        place(*([dot(file, weights[fold]) for file in files] for files in (each.right, each.wrong)))
        if each.complete
        else math.inf
        for each, fold in folded
    ]
