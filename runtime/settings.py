"""Settings, read from `STILLROOM_*` environment variables."""

import functools
import os
from pathlib import Path
from typing import Literal

import platformdirs
from pydantic import Field, PositiveFloat, PositiveInt, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from .errors import UsageError
from .files import user_path

MB = 1024 * 1024


class Settings(BaseSettings):
    """Each field `name` is set by `STILLROOM_NAME`; docs/settings.md describes them."""

    model_config = SettingsConfigDict(env_prefix="STILLROOM_", env_ignore_empty=True, frozen=True)

    wiki: Path | None = None
    starter: bool = True
    allow_unsafe: bool = False
    tree_size: PositiveInt = 5000
    cache: Path = Field(default_factory=lambda: platformdirs.user_cache_path("stillroom"))
    data: Path = Field(default_factory=lambda: platformdirs.user_data_path("stillroom"))

    embedding_model: str = "Xenova/all-MiniLM-L6-v2"
    searchers: str = "youtube,github,stackexchange"

    sandbox: Literal["bubblewrap", "landlock", "seatbelt"] | None = None
    time_limit: PositiveFloat = 60
    memory_mb: PositiveInt = 4096
    max_processes: PositiveInt = 32
    output_mb: PositiveInt = 16
    disk_mb: PositiveInt = 2048
    max_file_mb: PositiveInt = 64
    max_files: PositiveInt = 100_000
    max_depth: PositiveInt = 64
    max_expanded_mb: PositiveInt = 2048
    max_megapixels: int = Field(default=100, ge=1, le=170)
    max_clone_mb: PositiveInt = 4096
    preview_size: int = Field(default=512, ge=64, le=4096)

    max_pages: PositiveInt = 100
    libreoffice: str | None = None
    chromium: str | None = None
    soundfont: Path | None = None
    max_audio_seconds: PositiveInt = 300

    live: bool = False
    reaper: str | None = None
    unreal_url: str = "http://127.0.0.1:30010"

    max_video_mb: PositiveInt = 4096
    max_video_minutes: PositiveInt = 360
    max_videos: PositiveInt = 50
    max_keyframes: PositiveInt = 200
    whisper: str = "base"
    cookies: Path | None = None

    model: str | None = None
    base_url: str | None = None
    api_key: SecretStr | None = None
    api: Literal["responses", "chat"] | None = None
    temperature: float | None = None
    reasoning_effort: str | None = None
    max_output_tokens: PositiveInt | None = None
    model_timeout: PositiveFloat = 600
    requests_per_minute: PositiveFloat | None = None
    evidence_tokens: int = Field(default=24000, ge=500)
    max_images: int = Field(default=6, ge=0)
    repairs: int = Field(default=2, ge=0)

    @field_validator("*")
    @classmethod
    def _from_home(cls, value: object) -> object:
        """No shell expands `~` in an agent's list of variables."""
        return user_path(value) if isinstance(value, Path) else value


def load_settings() -> Settings:
    """Read the environment as it is now."""
    return _read(*os.environ.items())


@functools.lru_cache(1)
def _read(*environment: tuple[str, str]) -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problem = error.errors()[0]
        name = f"STILLROOM_{str(problem['loc'][0]).upper()}"
        raise UsageError(f"{name} is not valid: {problem['msg']}.") from None
