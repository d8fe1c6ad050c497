"""A real Ray cluster on loopback: a head without cores, and nodes of one core each."""

import contextlib

from snakeleague.workers.cluster import private_environment


@contextlib.contextmanager
def ray_nodes(count, head_cores=0):
    """The cluster and its other nodes. Meanwhile the environment suits a driver for it."""
    with private_environment():
        from ray.cluster_utils import Cluster

        small = {"object_store_memory": 2**28, "node_ip_address": "127.0.0.1"}
        head = small | {"num_cpus": head_cores, "include_dashboard": False}
        cluster = Cluster(initialize_head=True, head_node_args=head)
        try:
            yield cluster, [cluster.add_node(num_cpus=1, **small) for _ in range(count)]
        finally:
            cluster.shutdown()
