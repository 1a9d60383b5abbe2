"""Settings, read from `SPANA_*` environment variables."""

from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import Field, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

_SCHEMES = {
    "database_url": ("postgresql", "postgres", "postgresql+psycopg", "sqlite"),
    "redis_url": ("redis", "rediss"),
    "public_url": ("https", "http"),
    "api_url": ("https", "http"),
}


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SPANA_", env_ignore_empty=True)

    data_dir: Path = user_data_path("spana")
    database_url: str | None = Field(None, repr=False)
    redis_url: str | None = Field(None, repr=False)
    host: str = "127.0.0.1"
    port: int = 8000
    public_url: str | None = None
    """The address that phones and other machines use, for links and QR codes."""
    api_url: str | None = None
    """The address at which workers reach the API, if they run on another machine."""
    offline: bool = False
    tile_url: str = "https://tile.openstreetmap.org/{z}/{x}/{y}.png"
    overpass_url: str = "https://overpass-api.de/api"

    @field_validator(*_SCHEMES)
    @classmethod
    def _check_url(cls, url: str | None, field: ValidationInfo) -> str | None:
        schemes = _SCHEMES[field.field_name or ""]
        if url and not url.startswith(tuple(f"{scheme}://" for scheme in schemes)):
            raise ValueError(f"it must be an address that begins like {schemes[0]}://")
        try:
            _ = urlsplit(url or "").port
        except ValueError:
            # The library's own message would repeat part of a password.
            raise ValueError("its port is not a number, or its password has a sign that needs %-encoding") from None
        return url

    @property
    def database(self) -> str:
        return self.database_url or f"sqlite:///{self.data_dir / 'spana.db'}"

    @property
    def embedded_broker(self) -> str:
        return f"sqlite:///{self.data_dir / 'broker.db'}"

    @property
    def local_url(self) -> str:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"
