# One image serves as the API, each kind of worker and the migration. The `front` target is the TLS proxy.

FROM caddy:2.11-alpine AS front
COPY deploy/Caddyfile /etc/caddy/Caddyfile
RUN adduser -D -H -u 10001 front && chown -R front /data /config
USER front

FROM node:26-bookworm-slim AS node

FROM python:3.14-bookworm AS build
COPY --from=node /usr/local/bin/node /usr/local/bin/
COPY --from=node /usr/local/lib/node_modules /usr/local/lib/node_modules
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm \
    && pip install --no-cache-dir uv \
    && python -m venv --without-pip /opt/spana
ENV VIRTUAL_ENV=/opt/spana UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
WORKDIR /source
# Packages come before the source, so that a change to the code does not fetch them again.
COPY pyproject.toml constraints.txt ./
RUN uv pip install -r pyproject.toml -c constraints.txt
COPY frontend/package.json frontend/package-lock.json frontend/.npmrc frontend/
RUN npm --prefix frontend ci --no-audit --no-fund
COPY . .
RUN uv pip install --no-deps .

FROM python:3.14-slim-bookworm AS spana
# rasterio's and osmium's wheels expect the system's expat. The fonts let a PDF print a name in any common script.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libexpat1 fonts-liberation2 fonts-noto-core fonts-wqy-microhei \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home spana \
    && install -d -o spana -g spana /var/lib/spana /var/cache/spana
COPY --from=build /opt/spana /opt/spana
# Compiled kernels go under XDG_CACHE_HOME. On a volume, they outlast the container.
ENV PATH=/opt/spana/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    SPANA_HOST=0.0.0.0 \
    SPANA_DATA_DIR=/var/lib/spana \
    XDG_CACHE_HOME=/var/cache/spana
USER spana
WORKDIR /home/spana
EXPOSE 8000
CMD ["spana", "serve"]
