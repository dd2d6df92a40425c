"""One core with every extension at once."""

import pytest

pytestmark = pytest.mark.slow


def test_it_runs_every_implementation(evaluate, catalog, exhaustive):
    """An implementation that serves several algorithms runs one of them, or all in the exhaustive run.

    The long post-quantum calls are for that run alone.
    """
    firmware = {
        (algorithm.name if exhaustive else algorithm.family, name): (algorithm.name, each)
        for algorithm in catalog.algorithms.values()
        for name, each in algorithm.implementations.items()
        if algorithm.kind != "program" and (exhaustive or algorithm.kind not in ("kem", "signature"))
    }
    assert len(firmware) > 50
    for algorithm, each in firmware.values():
        point = {"algorithm": algorithm, "implementation": each.name, "operation": each.operations[0]}
        (done,) = evaluate(extensions=list(catalog.extensions), measure="cycles", **point)
        assert done.report.verification == "model"


@pytest.mark.parametrize(
    ("algorithm", "implementation"),
    [
        ("ascon-128", "xasconp"),
        ("ascon-aead128", "coproc"),
        ("isap-a-128a", "xasconp"),
        ("qarma-64", "xqarma-full"),
        ("qarma-64", "xqarma-blocks"),
        ("aes-128", "zkne-zknd"),
        ("aes-128-gcm", "zbkb-zbkc-zkne"),
        ("sha-512", "zknh"),
        ("qarma-64", "zbkx"),
        ("ml-kem-512", "xkeccak-xlattice"),
        ("idea", "portable"),
    ],
)
def test_its_netlist_agrees_with_the_rtl_and_gives_every_kind_of_metric(
    evaluate, catalog, algorithm, implementation
):
    (done,) = evaluate(
        algorithm=algorithm, implementation=implementation, extensions=list(catalog.extensions)
    )
    assert all(done.report.metrics[name] > 0 for name in ("cycles", "memory_bytes", "area_kge", "energy_nj"))
