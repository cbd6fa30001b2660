# A site with TLS on one server. docs/deployment.md says what goes into .env.
name: relatum

x-service: &service
  restart: unless-stopped
  logging:
    driver: local # Unlike the default, it rotates.

x-relatum: &relatum
  <<: *service
  build: .
  init: true
  env_file: .env
  environment:
    RELATUM_URL: ${RELATUM_URL:?Set it in .env, as in https://study.example.org}
    DATABASE_URL: postgresql://relatum:${POSTGRES_PASSWORD:?Set it in .env}@database/relatum
    CELERY_BROKER_URL: redis://broker:6379/0
  volumes:
    - data:/data
  depends_on:
    database:
      condition: service_healthy
    broker:
      condition: service_started

services:
  web:
    <<: *relatum
    command: [web, --host, 0.0.0.0]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 60s

  worker:
    <<: *relatum
    command: [worker]

  sweep:
    <<: *relatum
    command: [sweep]

  database:
    <<: *service
    image: postgres:15
    shm_size: 256mb # Parallel queries fail in Docker's usual 64 MB.
    environment:
      POSTGRES_USER: relatum
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, relatum]
      interval: 5s

  # It keeps nothing: the sweep sends lost messages again.
  broker:
    <<: *service
    image: redis:7
    command: [redis-server, --save, ""]

  proxy:
    <<: *service
    image: caddy:2
    environment:
      RELATUM_URL: ${RELATUM_URL}
      RELATUM_UPSTREAM: web:8000
    ports: ["80:80", "443:443"]
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

volumes:
  certificates:
  data:
  database:
