import json
import os
import signal
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest

import tca_asp as tca

CONTEXT = tca.Context(np.random.default_rng(0).random((60, 16)) < 0.5)


def written(folder):
    return sorted(
        line for shard in folder.glob("part-*") for line in shard.read_text().splitlines()
    )


def listing(kind):
    return sorted(tca.render(tca.find_concepts(CONTEXT, kind), "jsonl").splitlines())


@pytest.mark.parametrize("kind", ["classical", "merged"])
def test_shards_hold_every_concept_once(kind, tmp_path):
    count = tca.write_shards(CONTEXT, tmp_path, kind, jobs=2)
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    assert written(tmp_path) == listing(kind)
    assert manifest["complete"] and sum(manifest["shards"].values()) == count == len(
        written(tmp_path)
    )
    with pytest.raises(tca.TcaError, match="new or empty"):
        tca.write_shards(CONTEXT, tmp_path)


def test_a_process_pool_counts():
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert tca.count_concepts(CONTEXT, executor=pool, min_support=2) == tca.count_concepts(
            CONTEXT, min_support=2
        )


def test_a_dask_cluster_loses_a_worker_and_no_concept(tmp_path, tca_command):
    distributed = pytest.importorskip("distributed")
    settings = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    folder, killed_at = tmp_path / "shards", []
    with distributed.LocalCluster(**settings) as cluster, distributed.Client(cluster) as client:
        victim = min(client.run(os.getpid).values())

        def kill_in_mid_run():
            deadline = time.monotonic() + 120
            while len(list(folder.glob("part-*"))) < 8 and time.monotonic() < deadline:
                time.sleep(0.002)
            os.kill(victim, signal.SIGKILL)
            killed_at.append(len(list(folder.glob("part-*"))))

        killer = threading.Thread(target=kill_in_mid_run)
        killer.start()
        tca.write_context(CONTEXT, "context.cxt")
        result = tca_command(
            "concepts", "context.cxt", "--shards", folder, "--scheduler", cluster.scheduler_address
        )
        killer.join()
        counted = tca_command(
            "concepts", "context.cxt", "--count", "--scheduler", cluster.scheduler_address
        )
    assert 8 <= killed_at[0] < len(list(folder.glob("part-*")))
    assert written(folder) == listing("oe")
    assert int(result.out) == int(counted.out) == len(written(folder))


@pytest.mark.parametrize("option", [("--top", "3"), ("--limit", "3"), ("--where", ":- a.")])
def test_the_command_refuses_what_cannot_be_split(option, tmp_path, tca_command):
    result = tca_command("concepts", "example:mixed", "--shards", tmp_path / "shards", *option)
    assert option[0] in result.err and not (tmp_path / "shards").exists()
