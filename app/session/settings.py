"""The layout and view options that are remembered between launches."""

import contextlib
import json
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

import platformdirs

from kinelab.physics.errors import InputError
from kinelab.physics.formats.files import read_text, reporting_write_errors, write_text

FORMAT = 1
PICTURE_SIZES = ("window", "1920x1080", "3840x2160", "7680x4320")
RANGES = {
    "ui_scale": (0.0, 4.0),
    "window_width": (640, 16384),
    "window_height": (400, 16384),
    "left_width": (250, 600),
    "right_width": (280, 800),
    "dock_share": (0.25, 0.8),
    "horizon": (1.0, 120.0),
    "plot_seconds": (0.0, 86400.0),
}
CHOICES = {
    "theme": ("dark", "light"),
    "quality": ("auto", "low", "medium", "high"),
    "picture_size": PICTURE_SIZES,
}
_NOT_LAYOUT = ("recent", "folder", "window_width", "window_height")


@dataclass
class Settings:
    theme: str = "dark"
    quality: str = "auto"
    ui_scale: float = 0.0  # 0 takes it from the window's size and pixel ratio
    window_width: int = 1280
    window_height: int = 720
    left_width: int = 272
    right_width: int = 312
    dock_share: float = 0.55  # of the height, for plots that are docked below the view
    panels: bool = True
    forecast: bool = True
    horizon: float = 10.0  # s
    plot_seconds: float = 10.0  # of the past in each plot; 0 for the whole run
    picture_size: str = "window"
    picture_panels: bool = False
    folder: str = ""  # for screenshots; "" for Kinelab in the user's pictures
    switches: dict[str, bool] = field(default_factory=dict)  # overlays and unfolded groups, by scene and name
    tabs: dict[str, str] = field(default_factory=dict)  # the page that each side shows, by scene and side
    plots: dict[str, str] = field(default_factory=dict)  # by scene: channels as "z;pitch,roll"
    recent: list[str] = field(default_factory=list)

    def reset_layout(self) -> None:
        for name, value in vars(Settings()).items():
            if name not in _NOT_LAYOUT:
                setattr(self, name, value)

    def remember(self, path: Path) -> None:
        name = str(path.resolve())
        self.recent = [name, *(other for other in self.recent if other != name)][:10]

    @property
    def picture_folder(self) -> Path:
        return Path(self.folder) if self.folder else platformdirs.user_pictures_path() / "Kinelab"


def settings_path() -> Path:
    return platformdirs.user_config_path("kinelab", appauthor=False) / "settings.json"


def load_settings() -> tuple[Settings, str]:
    """The saved settings, and a complaint if some were unusable. The file is then kept under a new name."""
    path, settings = settings_path(), Settings()
    if not path.exists():
        return settings, ""
    try:
        saved = json.loads(read_text(path, 2**20))
        if not isinstance(saved, dict) or saved.get("format") != FORMAT:
            raise ValueError(f"it is not in format {FORMAT}")
        given = [item.name for item in fields(Settings) if item.name in saved]
        unusable = [name for name in given if not _usable(name, saved[name], getattr(settings, name))]
        for name in set(given) - set(unusable):
            setattr(settings, name, saved[name])
        cause = f"it has unusable values for {', '.join(unusable)}" if unusable else ""
    except InputError:
        cause = "it is empty, too large, or cannot be read as text"
    except (ValueError, RecursionError) as error:
        cause = str(error)
    if not cause:
        return settings, ""
    kept = path.with_suffix(".damaged.json")
    with contextlib.suppress(OSError):
        path.replace(kept)
    return settings, f"{path}: {cause}; defaults are used there, and the file is kept as {kept.name}"


def save_settings(settings: Settings) -> None:
    """Raises InputError if there is nowhere to write."""
    path = settings_path()
    with reporting_write_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_text(path, json.dumps({"format": FORMAT, **asdict(settings)}, indent=1))


def _usable(name: str, value: Any, default: Any) -> bool:
    if name in RANGES:
        kinds = (int, float) if isinstance(default, float) else (int,)
        return type(value) in kinds and RANGES[name][0] <= value <= RANGES[name][1]
    if type(value) is not type(default):
        return False
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return all(isinstance(item, bool if name == "switches" else str) for item in items)
    return value in CHOICES[name] if name in CHOICES else True
