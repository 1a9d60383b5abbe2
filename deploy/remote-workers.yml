# Lets workers on other machines reach PostgreSQL and Redis. Neither link is encrypted, so the address must be on a
# private network or a VPN. Add `-f docker-compose.yml -f deploy/remote-workers.yml` to `docker compose`.
services:
  postgres:
    ports: ["${SPANA_PRIVATE_ADDRESS:?Set SPANA_PRIVATE_ADDRESS in .env}:5432:5432"]
  redis:
    ports: ["${SPANA_PRIVATE_ADDRESS}:6379:6379"]
