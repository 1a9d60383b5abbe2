"""Settings, read from `SPANA_*` environment variables."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict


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
