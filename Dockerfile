# Both stages install with scripts/setup, as `make setup` does.
FROM node:20-bookworm-slim AS dashboard
WORKDIR /opt/ibex-dse
COPY scripts scripts
COPY frontend frontend
RUN scripts/setup dashboard

FROM debian:bookworm-slim
WORKDIR /opt/ibex-dse
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates python3
COPY scripts scripts
RUN scripts/setup system && rm -rf /var/lib/apt/lists/*
COPY . .
COPY --from=dashboard /opt/ibex-dse/frontend/dist frontend/dist
RUN PIP_NO_CACHE_DIR=1 scripts/setup python && .venv/bin/python -m compileall -q backend workers
RUN useradd --uid 10001 --create-home ibex && install -d -o ibex -g ibex -m 700 /data
ENV PATH=/opt/ibex-dse/.venv/bin:$PATH IBEX_DSE_HOME=/data
USER ibex
EXPOSE 8000
ENTRYPOINT ["ibex-dse"]
CMD ["serve", "--host", "0.0.0.0"]
