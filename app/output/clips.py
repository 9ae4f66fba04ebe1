"""A clip's frames and their exact times, and the GIF, MP4 or folder that they are written to."""

import contextlib
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path
from typing import TypeAlias

from PIL import GifImagePlugin, Image

from kinelab.physics import InputError
from kinelab.physics.core.clock import TICKS_PER_SECOND
from kinelab.physics.formats.files import replacing, reporting_write_errors
from kinelab.physics.scenario import LONGEST_RUN
from kinelab.physics.spec.params import number_within

MOST_FRAMES = 100_000
SPEED_LIMITS = (0.001, 100.0)
_GIF_FASTEST = 50  # frames a second: viewers slow down anything faster
_BT709, _SRGB_CURVE, _LIMITED_RANGE = 1, 13, 1  # FFmpeg's codes; sRGB has BT.709's primaries
Writer: TypeAlias = Iterator[Callable[[Image.Image], None]]


@dataclass(frozen=True)
class Clip:
    start: float
    duration: float
    fps: float
    size: tuple[int, int]
    panels: bool
    speed: float = 1.0  # seconds of the run in one of the video

    @property
    def frames(self) -> int:
        return max(math.ceil(self.duration / self.speed * self.fps - 1e-9), 1)

    def tick_of(self, frame: int) -> float:
        """It may fall between two ticks."""
        return round((self.start + frame * self.speed / self.fps) * TICKS_PER_SECOND, 6)

    def check(self, suffix: str) -> None:
        """Refuses at once what would only fail after the drawing."""
        number_within("the start", self.start, (0, LONGEST_RUN), "s")
        number_within("the duration", self.duration, (0.01, LONGEST_RUN - self.start), "s")
        number_within("fps", self.fps, (1, _GIF_FASTEST if suffix == ".gif" else 240))
        number_within("the speed", self.speed, SPEED_LIMITS)
        if self.frames > MOST_FRAMES:
            raise InputError(f"that is {self.frames:,} frames; the limit is {MOST_FRAMES:,}, so record less")
        if suffix not in _WRITERS:
            raise InputError(
                f"{suffix} is not a kind of video that Kinelab writes; use .gif, .mp4 or a folder"
            )
        if suffix == ".mp4" and not find_spec("av"):
            raise InputError(
                "MP4 needs PyAV: install it with pip install 'kinelab[video]', or run uv run --extra video "
                "kinelab; GIF and PNG frames need nothing more"
            )


def kind_of(path: Path) -> str:
    return "" if path.is_dir() else path.suffix.lower()


def writing(path: Path, clip: Clip) -> contextlib.AbstractContextManager[Callable[[Image.Image], None]]:
    """Gives a function that takes each frame. Leaving by an error leaves no half-written file."""
    return contextlib.contextmanager(_WRITERS[kind_of(path)])(path, clip)


def _gif(path: Path, clip: Clip) -> Writer:
    """Frame by frame, each with its own palette: Pillow's `save` would hold them all in memory."""
    count = 0

    def write(image: Image.Image) -> None:
        nonlocal count
        frame = image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=0)
        frame = image.quantize(palette=frame, dither=Image.Dither.FLOYDSTEINBERG)
        if count == 0:
            file.writelines(GifImagePlugin.getheader(frame.copy(), info={"loop": 0})[0])
        # GIF counts in hundredths of a second; rounding the running total keeps the whole in time.
        delay = 10 * (round(100 * (count + 1) / clip.fps) - round(100 * count / clip.fps))
        file.writelines(GifImagePlugin.getdata(frame, duration=delay, include_color_table=True))
        count += 1

    with replacing(path) as scratch, scratch.open("wb") as file:
        yield write
        file.write(b";")


def _mp4(path: Path, clip: Clip) -> Writer:
    import av

    def write(image: Image.Image) -> None:
        frame = av.VideoFrame.from_image(image.crop((0, 0, stream.width, stream.height)))
        # Left to itself, the encoder converts with BT.601's matrix, whatever the tags say.
        frame = frame.reformat(format="yuv420p", dst_colorspace="ITU709", dst_color_range=_LIMITED_RANGE)
        container.mux(stream.encode(frame))

    with replacing(path) as scratch, av.open(str(scratch), "w", format="mp4") as container:
        rate = Fraction(clip.fps).limit_denominator(1001)
        stream = container.add_stream("libx264", rate=rate, options={"crf": "18", "preset": "fast"})
        stream.width, stream.height = (side - side % 2 for side in clip.size)  # H.264 needs even sides
        stream.pix_fmt = "yuv420p"
        codec = stream.codec_context
        codec.colorspace, codec.color_range = _BT709, _LIMITED_RANGE
        codec.color_primaries, codec.color_trc = _BT709, _SRGB_CURVE
        yield write
        container.mux(stream.encode())


def _frames(folder: Path, clip: Clip) -> Writer:
    count = 0

    def write(image: Image.Image) -> None:
        nonlocal count
        with replacing(folder / f"frame-{count:05d}.png") as scratch:
            image.save(scratch, "PNG", compress_level=3)
        count += 1

    with reporting_write_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if any(fnmatch(file.name.lower(), "frame-*.png") for file in folder.iterdir()):
            raise InputError(f"{folder}: it already holds frames; empty it or choose another folder")
    yield write


_WRITERS = {".gif": _gif, ".mp4": _mp4, "": _frames}
