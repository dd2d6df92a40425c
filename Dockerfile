# Its OpenROAD is commit 751e9e18, with OpenSTA 2.7. docs/layout.md names the commit that the scripts are
# written for. Images from 2026-02-22 on may have OpenSTA 3.0, a rewrite that they have not met.
ARG OPENROAD_IMAGE=openroad/orfs:26Q1-170-g5dcd585a9@sha256:dcbf5fbae74c10ef346c6d65719c99d93f7c2b2750cba96e8829447e93468c83

# The first two stages install with scripts/setup, as `make setup` does.
FROM node:20-bookworm-slim AS dashboard
WORKDIR /opt/ibex-dse
COPY scripts scripts
COPY frontend frontend
RUN scripts/setup dashboard

FROM debian:bookworm-slim AS product
WORKDIR /opt/ibex-dse
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates python3
COPY scripts scripts
RUN scripts/setup system && rm -rf /var/lib/apt/lists/*
COPY . .
COPY --from=dashboard /opt/ibex-dse/frontend/dist frontend/dist
RUN PIP_NO_CACHE_DIR=1 scripts/setup python library && .venv/bin/python -m compileall -q backend workers
RUN useradd --uid 10001 --create-home ibex && install -d -o ibex -g ibex -m 700 /data
ENV PATH=/opt/ibex-dse/.venv/bin:$PATH IBEX_DSE_HOME=/data
USER ibex
EXPOSE 8000
ENTRYPOINT ["ibex-dse"]
CMD ["serve", "--host", "0.0.0.0"]

FROM ${OPENROAD_IMAGE} AS openroad
COPY scripts/bundle-openroad /tmp/
RUN /tmp/bundle-openroad /OpenROAD-flow-scripts/tools/install/OpenROAD/bin/openroad /opt/bundled-openroad

# Its other tools are the plain worker's, so the two share every step that they can both run.
FROM product AS layout
COPY --from=openroad /opt/bundled-openroad /opt/openroad
ENV IBEX_DSE_OPENROAD=/opt/openroad/bin/openroad
RUN "$IBEX_DSE_OPENROAD" -version

FROM product
