"""The pictures that the tests compare, and the README shows. scripts/update-pictures redraws them."""

from pathlib import Path

STORED = Path(__file__).parent / "pictures"
SIZE = "640x360"
SHOTS = {
    "splashdown": ("trick_drop", "--at", "1.08"),
    "missile": ("missile_chase", "--at", "4.2"),
    "dogfight": ("dogfight_loose", "--at", "7"),
    "touchdown": ("bumpy_drive", "--at", "3"),
}
