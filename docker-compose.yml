# A regional server. Copy .env.example to .env, fill it in, and see docs/deployment.md.
name: spana

x-settings: &settings
  SPANA_DATABASE_URL: postgresql://spana:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres:5432/spana
  SPANA_REDIS_URL: redis://:${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}@redis:6379/0
  SPANA_PUBLIC_URL: https://${SPANA_DOMAIN:?Set SPANA_DOMAIN in .env}
  SPANA_API_URL: http://api:8000
  SPANA_OFFLINE: ${SPANA_OFFLINE:-}
  SPANA_TILE_URL: ${SPANA_TILE_URL:-}
  SPANA_OVERPASS_URL: ${SPANA_OVERPASS_URL:-}
  SPANA_NATIONAL_GRID: ${SPANA_NATIONAL_GRID:-}

x-service: &service
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-spana: &spana
  <<: *service
  build:
    context: .
    target: spana
  init: true
  environment: *settings
  volumes: ["kernels:/var/cache/spana"]
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

x-worker: &worker
  <<: *spana
  healthcheck:
    test: [CMD, spana, health]
    interval: 60s
    timeout: 30s

services:
  front:
    <<: *service
    build:
      context: .
      target: front
    cap_add: [NET_BIND_SERVICE]
    environment:
      SPANA_DOMAIN: ${SPANA_DOMAIN}
      SPANA_TLS: ${SPANA_TLS:-internal}
    ports: ["80:80", "443:443"]
    volumes: ["certificates:/data"]
    depends_on:
      api: { condition: service_healthy }
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:2020/"]
      interval: 15s
      timeout: 5s

  api:
    <<: *spana
    command: [spana, serve, --no-workers]
    environment:
      <<: *settings
      # Only the front is published, and it replaces any X-Forwarded headers that a client sends.
      FORWARDED_ALLOW_IPS: "*"
    deploy:
      replicas: ${SPANA_API_PROCESSES:-2}
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/api/v1/health')"]
      interval: 15s
      timeout: 10s
      start_period: 60s

  filter-worker:
    <<: *worker
    command: [spana, worker, filter]
    # When the cores are all busy, the live map comes first.
    cpu_shares: 4096
    deploy:
      replicas: ${SPANA_FILTER_WORKERS:-1}

  view-worker:
    <<: *worker
    command: [spana, worker, view]

  plan-worker:
    <<: *worker
    command: [spana, worker, plan]
    deploy:
      replicas: ${SPANA_PLAN_WORKERS:-2}

  exercise-worker:
    <<: *worker
    command: [spana, worker, exercise]

  batch-worker:
    <<: *worker
    command: [spana, worker, batch]
    cpu_shares: 128
    deploy:
      replicas: ${SPANA_BATCH_WORKERS:-1}

  migrate:
    <<: *spana
    command: [spana, migrate]
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  postgres:
    <<: *service
    image: postgres:17-bookworm
    user: postgres
    command: [postgres, -c, max_connections=300]
    shm_size: 256mb
    environment:
      POSTGRES_USER: spana
      POSTGRES_DB: spana
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the server that sets up a new volume answers on its socket and then stops.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=spana]
      interval: 5s
      timeout: 5s
      start_period: 60s

  # It holds only messages that are sent again if lost, so it stores nothing on disk.
  redis:
    <<: *service
    image: redis:7-bookworm
    user: redis
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s
      timeout: 5s

volumes:
  certificates:
  database:
  kernels:
