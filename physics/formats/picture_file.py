"""PNG pictures that carry the scenario they show, as a compressed text chunk."""

import io
import itertools
import struct
import zlib
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from kinelab.physics.errors import InputError
from kinelab.physics.formats.files import read_bytes, replacing, unused_path
from kinelab.physics.formats.scenario_file import (
    Trust,
    parse_scenario,
    read_scenario,
    scenario_text,
    write_scenario,
)
from kinelab.physics.scenario import Scenario

if TYPE_CHECKING:
    from PIL.Image import Image

LARGEST_CARRIED = 2**20 - 1024  # bytes of text: Pillow, and so many other programs, refuse a longer chunk
_LARGEST_IN_PARTS = 48 * 2**20  # and Pillow takes 64 MiB of text in all
_LARGEST_PICTURE = 512 * 2**20
_SCENARIO, _BESIDE, _PARTS = "kinelab-scenario", "kinelab-scenario-file", "kinelab-scenario-parts"


def write_picture(image: "Image", scenario: Scenario, path: Path, dots_per_inch: int = 0) -> Path | None:
    """Saves a PNG. A run too large to ride in it goes into a new file beside it, which is returned.

    Measured data always rides inside, in as many chunks as it needs.
    """
    from PIL.PngImagePlugin import PngInfo

    chunks, text, beside = PngInfo(), scenario_text(scenario, path.parent), None
    try:
        with replacing(path) as scratch:
            if len(text.encode()) <= LARGEST_CARRIED:
                chunks.add_itxt(_SCENARIO, text, zip=True)
            elif _fits_without_overlays(scenario, path.parent) and len(text.encode()) <= _LARGEST_IN_PARTS:
                size = LARGEST_CARRIED // 4  # characters, each of four bytes at most
                starts = range(0, len(text), size)
                chunks.add_itxt(_PARTS, str(len(starts)))
                for number, start in enumerate(starts, start=1):
                    chunks.add_itxt(f"{_SCENARIO}-{number}", text[start : start + size], zip=True)
            else:
                beside = unused_path(path.with_suffix(".toml"))
                write_scenario(scenario, beside)
                chunks.add_itxt(_BESIDE, beside.name)
            dpi = (dots_per_inch, dots_per_inch) if dots_per_inch else None
            image.save(scratch, "PNG", pnginfo=chunks, compress_level=4, dpi=dpi)
    except BaseException:
        if beside:
            beside.unlink(missing_ok=True)
        raise
    return beside


def _fits_without_overlays(scenario: Scenario, folder: Path) -> bool:
    bare = replace(scenario, study=replace(scenario.study, overlays=()))
    return bool(scenario.study.overlays) and len(scenario_text(bare, folder).encode()) <= LARGEST_CARRIED


def read_picture(path: Path, trust: Trust = False) -> Scenario:
    from PIL.PngImagePlugin import PngImageFile

    data = read_bytes(path, _LARGEST_PICTURE)
    try:
        picture = PngImageFile(io.BytesIO(data))
        picture.verify()
    except (OSError, SyntaxError, ValueError, EOFError, IndexError, struct.error, zlib.error) as error:
        raise InputError(f"{path}: this is not a whole PNG picture ({error}); copy it again") from None
    if _SCENARIO in picture.info:
        return parse_scenario(picture.info[_SCENARIO], str(path), path.parent, trust)
    if _PARTS in picture.info:
        numbered = (picture.info.get(f"{_SCENARIO}-{number}", "") for number in itertools.count(1))
        parts = list(itertools.takewhile(bool, numbered))
        if str(len(parts)) != picture.info[_PARTS]:
            raise InputError(f"{path}: part of its scenario is gone; use a screenshot as Kinelab saved it")
        return parse_scenario("".join(parts), str(path), path.parent, trust)
    if _BESIDE in picture.info:
        return read_scenario(path.with_name(Path(picture.info[_BESIDE]).name), trust)
    raise InputError(f"{path}: this picture carries no scenario; use a screenshot as Kinelab saved it")
