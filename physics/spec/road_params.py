"""Parameters that name a road's profile or a height map."""

from pathlib import Path
from typing import Any

from kinelab.physics.formats.input_file import read_once
from kinelab.physics.formats.road_files import (
    HEIGHT_MAP_SUFFIXES,
    PROFILE_SUFFIXES,
    HeightMap,
    Profile,
    is_height_map,
    is_profile,
    read_height_map,
    read_profile,
)
from kinelab.physics.spec.file_param import FileParam

__all__ = ["HeightMap", "Profile", "height_map_file", "profile_file"]


class ProfileParam(FileParam):
    kind, holds, suffixes = "road profile", Profile, PROFILE_SUFFIXES

    def read(self, path: Path) -> Profile:
        return read_once(read_profile, path)

    def recognises(self, path: Path) -> bool:
        return is_profile(path)


class HeightMapParam(FileParam):
    kind, holds, suffixes = "height map", HeightMap, HEIGHT_MAP_SUFFIXES

    def read(self, path: Path) -> HeightMap:
        return read_once(read_height_map, path)

    def recognises(self, path: Path) -> bool:
        return is_height_map(path)


def profile_file(help: str, **options: Any) -> Any:
    return ProfileParam("", "", help, **options)


def height_map_file(help: str, **options: Any) -> Any:
    return HeightMapParam("", "", help, **options)
