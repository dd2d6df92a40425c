# The lab server. docs/lab-server.md has the steps; the host's name and two passwords come from .env.
# It needs Compose 2.15 or later, for systempaths=unconfined.
name: ibex-dse

x-ibex-dse: &ibex-dse
  build: { context: ., target: product }
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes: ["data:/data"]
  environment: &settings
    IBEX_DSE_DATABASE_URL: postgresql://ibex@postgres/ibex
    PGPASSWORD: ${POSTGRES_PASSWORD:?put it in .env, see docs/lab-server.md}
    IBEX_DSE_BROKER_URL: redis://:${REDIS_PASSWORD:?put it in .env, see docs/lab-server.md}@redis/0
    IBEX_DSE_CACHE_SIZE: ${IBEX_DSE_CACHE_SIZE:-}
    IBEX_DSE_DEFAULT_TECHNOLOGY: ${IBEX_DSE_DEFAULT_TECHNOLOGY:-}
    IBEX_DSE_STEP_TIMEOUT_SECONDS: ${IBEX_DSE_STEP_TIMEOUT_SECONDS:-}
    IBEX_DSE_STEP_MEMORY_MB: ${IBEX_DSE_STEP_MEMORY_MB:-}

x-once-migrated: &once-migrated
  migrate: { condition: service_completed_successfully }
  redis: { condition: service_healthy }

services:
  postgres:
    image: postgres:15-bookworm
    user: postgres
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: ibex
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in .env, see docs/lab-server.md}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the server that initialises a new volume answers on the socket only.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, ibex]
      interval: 5s
      retries: 24

  redis:
    image: redis:7.2-bookworm
    user: redis
    restart: unless-stopped
    # It carries only wake-up calls, so nothing is saved.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?put it in .env, see docs/lab-server.md}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?put it in .env, see docs/lab-server.md}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s

  migrate:
    <<: *ibex-dse
    command: [migrate]
    depends_on:
      postgres: { condition: service_healthy }

  api:
    <<: *ibex-dse
    command: [serve, --host, 0.0.0.0]
    restart: unless-stopped
    depends_on: *once-migrated
    environment:
      <<: *settings
      # The proxy's address changes, and nothing reaches this port from another machine.
      FORWARDED_ALLOW_IPS: "*"
    ports: ["127.0.0.1:${WEB_PORT:-8000}:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/api/v1/health')"]
      interval: 15s
      timeout: 10s
      start_period: 30s

  proxy:
    image: caddy:2.11-alpine
    user: "10001:10001"
    restart: unless-stopped
    cap_drop: [ALL]
    # The image's program is marked with this capability, and does not start without it.
    cap_add: [NET_BIND_SERVICE]
    security_opt: ["no-new-privileges:true"]
    depends_on: [api]
    environment:
      WEB_HOST: ${WEB_HOST:?put the name that users reach this machine by in .env, see docs/lab-server.md}
      WEB_TLS: ${WEB_TLS:-internal}
      PROXY_PORT: "8443"
      PROXY_UPSTREAM: api:8000
    ports: ["${WEB_ADDRESS:-0.0.0.0}:${HTTPS_PORT:-443}:8443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - ./tls:/tls:ro
      - certificates:/data
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "8443"]
      interval: 15s

  worker: &worker
    <<: *ibex-dse
    command: [worker, --slots, "${WORKER_SLOTS:-2}"]
    restart: unless-stopped
    stop_grace_period: 30s
    # Bubblewrap confines uploads in namespaces of its own and mounts a new /proc, which Docker's defaults
    # forbid. Without these three the workers still run, and the server turns uploads off.
    security_opt:
      - no-new-privileges:true
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined
    depends_on: *once-migrated
    environment:
      <<: *settings
      IBEX_DSE_WORKER_MEMORY: ${WORKER_MEMORY:-4GiB}
    healthcheck:
      test: [CMD, ibex-dse, worker, --check]
      interval: 60s
      timeout: 30s
      start_period: 60s

  # A worker that also has OpenROAD: `docker compose --profile layout up`.
  layout-worker:
    <<: *worker
    profiles: [layout]
    platform: linux/amd64
    build: { context: ., target: layout }
    environment:
      <<: *settings
      IBEX_DSE_WORKER_MEMORY: ${LAYOUT_WORKER_MEMORY:-8GiB}

volumes:
  database:
  data:
  certificates:
