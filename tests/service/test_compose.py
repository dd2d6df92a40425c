"""The Compose file and the Dockerfile, as text. test_tls.py runs the proxy."""

import re

import yaml

from ibex_dse import assets
from ibex_dse.service.settings import ServiceSettings


def test_only_tls_is_published_beyond_loopback():
    services = yaml.safe_load((assets.ROOT / "docker-compose.yml").read_text())["services"]
    published = {name: each["ports"] for name, each in services.items() if "ports" in each}
    assert published.keys() == {"api", "proxy"}
    assert all(port.startswith("127.0.0.1:") for port in published["api"])
    proxy = services["proxy"]
    assert [port.rpartition(":")[2] for port in published["proxy"]] == [proxy["environment"]["PROXY_PORT"]]
    assert "./Caddyfile:/etc/caddy/Caddyfile:ro" in proxy["volumes"]
    read = set(re.findall(r"\{\$(\w+)", (assets.ROOT / "Caddyfile").read_text()))
    assert proxy["environment"].keys() <= read


def test_compose_has_health_checks_no_root_and_no_default_password():
    source = (assets.ROOT / "docker-compose.yml").read_text()
    services = yaml.safe_load(source)["services"]
    assert all("healthcheck" in each for name, each in services.items() if name != "migrate")
    assert all("user" in each or "build" in each for each in services.values())
    assert not any("container_name" in each for each in services.values())  # it would prevent --scale
    assert set(re.findall(r"\$\{\w*PASSWORD(..)", source)) == {":?"}
    known = {f"IBEX_DSE_{name.upper()}" for name in ServiceSettings.model_fields}
    assert set(re.findall(r"IBEX_DSE_\w+", source)) <= known


def test_only_the_layout_profile_builds_on_the_pinned_openroad_image():
    services = yaml.safe_load((assets.ROOT / "docker-compose.yml").read_text())["services"]
    built = {name: each for name, each in services.items() if "build" in each}
    assert {
        name: each.get("profiles") for name, each in built.items() if each["build"]["target"] != "product"
    } == {"layout-worker": ["layout"]}
    dockerfile = (assets.ROOT / "Dockerfile").read_text()
    assert {each["build"]["target"] for each in built.values()} <= set(re.findall(r" AS (\w+)", dockerfile))
    assert re.search(r"OPENROAD_IMAGE=openroad/orfs:\S+-g[0-9a-f]+@sha256:[0-9a-f]{64}$", dockerfile, re.M)
