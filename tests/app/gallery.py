"""The pictures that the tests compare, and the README shows. scripts/update-pictures redraws them."""

from pathlib import Path

STORED = Path(__file__).parents[2] / "docs" / "pictures"
SIZE = "800x450"
SHOTS = {
    "splashdown": ("trick_drop", "--at", "1.08"),
    "missile": ("missile_hit", "--at", "3.7"),
    "dogfight": ("dogfight_loose", "--at", "7"),
    "touchdown": ("bumpy_drive", "--at", "3"),
}
