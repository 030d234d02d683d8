"""Muster beside numba, Dask and matplotlib."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster

import muster
from muster import cluster

NUMBA = "import numba; assert numba.njit(lambda n: n * n + {0})(7) == 49 + {0}"
MUSTER = "import muster; print(muster.compile('cwb/seven_pines').simulate(99, engine='jit'))"


@pytest.mark.parametrize("order", [(NUMBA, MUSTER), (MUSTER, NUMBA)], ids=["numba", "muster"])
def test_it_shares_a_process_with_numbas_llvm(order):
    script = "\n".join(line.format(at) for at, line in enumerate(order * 2))
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed == 2 * f"{muster.compile('cwb/seven_pines').simulate(99, engine='jit')}\n"


@pytest.fixture
def client(tmp_path):
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            local_directory=tmp_path,
        ) as workers,
        Client(workers) as connected,
    ):
        yield connected


def test_a_cluster_loses_a_worker_and_no_games(client):
    rules = muster.compile("cwb/gettysburg")
    victim, process = next(iter(client.run(os.getpid).items()))
    with ThreadPoolExecutor() as pool:
        running = pool.submit(cluster.simulate, client, rules, 2_000_000, shard_size=50_000)
        # It dies with finished shards in its memory, and with more in hand.
        while not (client.has_what()[victim] and client.processing()[victim]):
            assert not running.done()
        os.kill(process, 9)
        results = running.result()
    assert victim not in client.nthreads()
    assert results.to_json() == rules.simulate(2_000_000).to_json()


def test_a_cluster_draws_the_outcomes_that_one_machine_does(client):
    rules = muster.compile("cwb/seven_pines")
    alone = rules.simulate(5000, method="outcomes").data
    assert cluster.simulate(client, rules, 5000, shard_size=999, method="outcomes").data == alone
    [(_, swept)] = cluster.sweep(client, rules, {"hidden_staging": [True]}, 5000, method="outcomes")
    assert swept.data["measures"] == alone["measures"]


def test_a_cluster_sweeps_rules_that_only_the_client_has(client):
    text = "play 1 turn\nsetting most = 6\ntrack n: 0 to most = 0\nrule r { n = d6 }\nmeasure n = n"
    rules = muster.compile(text=text)
    runs = cluster.sweep(client, rules, {"most": [6, 7]}, 1001, seed=5)
    assert [values for values, _ in runs] == [{"most": 6}, {"most": 7}]
    assert runs[1][1].data == rules.with_values({"most": 7}).simulate(1001, seed=5).data

    faulty = rules.with_values({"most": 5})
    with pytest.raises(muster.Fault) as alone:
        faulty.simulate(1000)
    with pytest.raises(muster.Fault) as spread:
        cluster.simulate(client, faulty, 1000)
    assert str(spread.value) == str(alone.value)


def test_the_example_sweeps_and_plots(root, tmp_path):
    script = root / "examples/embedding/sweep_and_plot.py"
    printed = subprocess.check_output([sys.executable, script], cwd=tmp_path, text=True)
    chances = [float(line.split()[-3].rstrip("%")) for line in printed.splitlines()]
    assert len(chances) == 4
    assert chances == sorted(set(chances))
    assert (tmp_path / "flank_march.png").read_bytes().startswith(b"\x89PNG")


def test_the_manuals_examples_run(root, tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (root / "docs/python.md").read_text(), re.DOTALL)
    assert len(blocks) > 3
    for block in blocks:
        assert subprocess.check_output([sys.executable, "-c", block], cwd=tmp_path)
