"""Stores scikit-learn's answers for the tests of cluster/.

python tests/cluster/make_reference.py > tests/cluster/reference.inc
"""

import json
import textwrap
from typing import Any

import numpy as np
import sklearn
from sklearn.cluster import KMeans, SpectralBiclustering
from sklearn.cluster._bicluster import _bistochastic_normalize, _log_normalize, _scale_normalize
from sklearn.datasets import make_blobs, make_checkerboard
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE
from sklearn.manifold._t_sne import _gradient_descent, _joint_probabilities, _kl_divergence
from sklearn.metrics import pairwise_distances


def rounded(values: Any) -> Any:
    return np.round(values, 5).tolist()


def lloyd(points: Any, start: Any, **options: float) -> dict[str, Any]:
    fit = KMeans(len(start), init=start, n_init=1, **options).fit(points)
    return {
        "start": rounded(start),
        "centres": rounded(fit.cluster_centers_),
        "labels": fit.labels_.tolist(),
        "inertia": fit.inertia_,
        "rounds": fit.n_iter_,
    }


def mean_inertia(points: Any, restarts: int) -> float:
    fits = [KMeans(6, n_init=restarts, random_state=seed).fit(points) for seed in range(100)]
    return float(np.mean([fit.inertia_ for fit in fits]))


def early_layout(points: Any) -> Any:
    """The first five steps of the exact t-SNE, before rounding errors can grow."""
    start = PCA(2).fit_transform(points)
    start *= 1e-4 / start[:, 0].std()
    affinities = _joint_probabilities(pairwise_distances(points, squared=True), 30, 0)
    arguments = [12 * affinities, 1, len(points), 2]
    layout = _gradient_descent(
        _kl_divergence, start.ravel(), 0, 5, momentum=0.5, learning_rate=50, args=arguments
    )[0]
    return rounded(layout.reshape(-1, 2))


def mean_divergence(points: Any) -> float:
    """The descent is chaotic, so this is the mean over leaving out 0 to 9 points."""
    fits = [TSNE(method="exact").fit(points[skipped:]) for skipped in range(10)]
    return float(np.mean([fit.kl_divergence_ for fit in fits]))


def biclusters(board: Any, method: str, normalised: Any) -> dict[str, Any]:
    fit = SpectralBiclustering((4, 3), method=method, random_state=0).fit(board)
    return {
        "first_row": np.round(normalised[0], 8).tolist(),
        "rows": fit.row_labels_.tolist(),
        "columns": fit.column_labels_.tolist(),
    }


def main() -> None:
    blobs = make_blobs(150, 5, centers=6, cluster_std=30, center_box=(70, 190), random_state=0)[0]
    points = np.clip(np.round(blobs), 0, 255)
    stranded = np.vstack([points[:5], np.full((1, 5), 900.0)])
    board = np.round(make_checkerboard((40, 21), (4, 3), noise=12, random_state=1)[0])
    pca = PCA(3).fit(points)
    answers = {
        "points": points.astype(int).tolist(),
        "settled": lloyd(points, points[:6]),
        "two_rounds": lloyd(points, points[:6], max_iter=2),
        "tolerant": lloyd(points, points[:6], tol=0.1),
        "empty_cluster": lloyd(points, stranded),
        "inertia_of_1": mean_inertia(points, restarts=1),
        "inertia_of_10": mean_inertia(points, restarts=10),
        "components": rounded(pca.components_),
        "variances": rounded(pca.explained_variance_),
        "early_layout": early_layout(points),
        "divergence": mean_divergence(points),
        "board": board.astype(int).tolist(),
        "scale": biclusters(board, "scale", _scale_normalize(board)[0]),
        "bistochastic": biclusters(board, "bistochastic", _bistochastic_normalize(board)),
        "log": biclusters(board, "log", _log_normalize(board)),
    }
    print(f"// Written by make_reference.py, with scikit-learn {sklearn.__version__}.")
    for line in textwrap.wrap(json.dumps(answers).replace('"', '\\"'), 98):
        print(f'"{line}"')


if __name__ == "__main__":
    main()
