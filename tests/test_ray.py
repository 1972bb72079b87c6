"""A real Ray cluster of two nodes, on loopback."""

import contextlib
import json
import os
import subprocess
import sys
import time

import psutil
import pytest
from stillroom import Wiki
from support import PROGRAM, ROOT, completion, contents, run, write

# Each node has a cache of its own, so nothing reaches a worker but through Ray. The head's API server is left
# out: even with reporting off, it asks the clouds' metadata addresses where it is, and tells Ray's makers so.
NODES = """
import os, sys
from ray._private.node import Node
from ray.cluster_utils import Cluster
assert Node.start_api_server
Node.start_api_server = lambda *_, **__: None
cluster, nodes = Cluster(), []
for name in "ab":
    os.environ["STILLROOM_CACHE"] = f"{sys.argv[1]}/{name}"
    own = {"include_dashboard": False, "_system_config": {"health_check_period_ms": 500, "health_check_initial_delay_ms": 0}}
    nodes.append(cluster.add_node(num_cpus=1, node_ip_address="127.0.0.1", object_store_memory=10**8, **({} if nodes else own)))
print(cluster.address, flush=True)
if sys.stdin.readline():
    cluster.remove_node(nodes[1], allow_graceful=False)
sys.stdin.read()
cluster.shutdown()
"""
ALONE = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
}  # the first means loopback only


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    home = tmp_path_factory.mktemp("nodes")
    with subprocess.Popen(
        [sys.executable, "-c", NODES, home],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | ALONE,
        text=True,
    ) as nodes:
        yield nodes, home, ALONE | {"RAY_ADDRESS": nodes.stdout.readline().strip()}


def test_workers_share_one_rate_and_run_cells(cluster, server, tmp_path):
    times = []
    server.script = lambda body: (
        times.append(time.monotonic()) or completion('{"steps": [], "needs": []}')
    )
    design = write(
        tmp_path / "d.toml",
        'domains = ["cad"]\nbriefs = 2\nconditions = [{name = "a", model = "m", strategy = "fusion"}]',
    )
    own = {
        "STILLROOM_BASE_URL": server.url,
        "STILLROOM_REQUESTS_PER_MINUTE": "30",
        "STILLROOM_STARTER": "1",
    }
    status, results = run(
        "bench", design, "--executor", "ray", "--out", tmp_path / "o", **own, **cluster[2]
    )
    assert (status, [cell["exit"] for cell in results["cells"]]) == (0, ["finished"] * 2), results
    assert json.loads(next(tmp_path.glob("o/cells/*/run.json")).read_text())["picks"]
    assert (len(times), times[-1] - times[0] > 7) == (6, True)


def test_it_gives_the_same_skills_as_this_machine_with_a_node_killed_midway(
    cluster, wiki, tmp_path
):
    nodes, home, address = cluster
    sources = [
        *sorted((ROOT / "examples/cad").iterdir()),
        write(tmp_path / "copy.py", (ROOT / "examples/cad/flange.py").read_bytes()),
    ]
    run("distill", "-d", "cad", *sources, "--wiki", wiki.root)
    call = [
        PROGRAM,
        "distill",
        "-d",
        "cad",
        *sources,
        "--wiki",
        tmp_path / "ray",
        "--executor",
        "ray",
    ]
    with subprocess.Popen(call, env=os.environ | address) as process:
        while not (home / "b/evidence").exists():
            assert process.poll() is None
            time.sleep(0.05)
        listening = set()
        for one in psutil.Process(nodes.pid).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                listening |= {
                    link.laddr.ip for link in one.net_connections() if link.status == "LISTEN"
                }
        print(file=nodes.stdin, flush=True)
    assert (process.returncode, {ip.removeprefix("::ffff:") for ip in listening}) == (
        0,
        {"127.0.0.1"},
    )
    assert contents(Wiki(tmp_path / "ray")) == contents(wiki) != {}
    assert run("verify", "--executor", "ray", "--wiki", tmp_path / "ray", **address)[0] == 0
