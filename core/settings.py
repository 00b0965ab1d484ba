"""Settings, each read from a `COGVOX_` environment variable."""

from pathlib import Path

from platformdirs import user_cache_path, user_data_path
from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="COGVOX_", frozen=True)

    data_dir: Path = Field(default_factory=lambda: user_data_path("cogvox", appauthor=False))
    """The clinic: its database, audio and models."""

    database_url: SecretStr | None = None
    """A PostgreSQL database, in place of the SQLite file in `data_dir`."""

    cache_dir: Path = Field(default_factory=lambda: user_cache_path("cogvox", appauthor=False))
    """Downloaded speech models, and measures extracted from cohorts."""

    whisper: str = "openai/whisper-small"
    """The recogniser's name, or a folder that holds it."""
