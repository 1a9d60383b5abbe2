"""Prints the OpenAPI spec, from which the dashboard's client is generated."""

import json

from spana.api.app import create_app
from spana.server.settings import Settings

if __name__ == "__main__":
    print(json.dumps(create_app(Settings()).openapi()))
