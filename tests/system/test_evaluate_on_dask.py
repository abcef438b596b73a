import numpy as np
from distributed import Client
from joblib import parallel_config

from corrlib.evaluation import evaluate
from corrlib.scenes import tracking_scene


def test_dask_gives_the_same_runs():
    scenes = [tracking_scene(length=6, seed=seed) for seed in range(2)]
    here, _ = evaluate(["mosse", "comp-lop"], scenes)
    cluster = Client(n_workers=1, threads_per_worker=2, processes=False, dashboard_address=None)
    with cluster, parallel_config(backend="dask"):
        there, failures = evaluate(["mosse", "comp-lop"], scenes)
    assert not failures
    np.testing.assert_array_equal([run.boxes for run in there], [run.boxes for run in here])
