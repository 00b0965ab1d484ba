"""Settings, each read from a `COGVOX_` environment variable."""

from pathlib import Path

from platformdirs import user_cache_path, user_data_path
from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from core.errors import InputError


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="COGVOX_", frozen=True, env_ignore_empty=True)

    data_dir: Path = Field(default_factory=lambda: user_data_path("cogvox", appauthor=False))
    """The clinic: its database, audio and models."""

    database_url: SecretStr | None = None
    """A PostgreSQL database, in place of the SQLite file in `data_dir`."""

    cache_dir: Path = Field(default_factory=lambda: user_cache_path("cogvox", appauthor=False))
    """Downloaded speech models, and measures extracted from cohorts."""

    whisper: str = "openai/whisper-small"
    """The recogniser's name, or a folder that holds it."""

    public_url: str | None = None
    """The HTTPS address at which a team reaches Cogvox."""

    oidc_issuer: str | None = None
    oidc_client_id: str | None = None
    oidc_client_secret: SecretStr | None = None

    clinicians: str = ""
    """Who may sign in: verified email addresses or subject identifiers, parted by commas."""

    administrators: str = ""
    idle_minutes: float = Field(default=15, gt=0, le=12 * 60)

    @property
    def database(self) -> str | None:
        return self.database_url.get_secret_value() if self.database_url else None


def read_settings(data_dir: Path | None = None) -> Settings:
    """The environment's settings, with `data_dir` in place of its own."""
    try:
        settings = Settings()
    except ValidationError as error:
        problem = error.errors()[0]
        name = f"COGVOX_{problem['loc'][0]}".upper()
        raise InputError(f"{name} can't be used. {problem['msg']}.") from None
    return settings.model_copy(update={"data_dir": (data_dir or settings.data_dir).expanduser()})
