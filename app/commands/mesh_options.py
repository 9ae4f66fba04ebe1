"""The flags that say how a hull's mesh file is to be read, and how it floats."""

import re
from argparse import _ActionsContainer

KEYWORDS = ("scale", "up", "forward", "repair", "mirror", "density", "cg", "water_density")


def add_arguments(parser: _ActionsContainer) -> None:
    parser.add_argument("--density", metavar="KG/M3", help="the mass, as a density of the solid")
    help = "in the mesh's own coordinates, before --scale (the centroid)"
    parser.add_argument("--cg", metavar="X,Y,Z", help=help)
    parser.add_argument("--water-density", metavar="KG/M3", help="the water's (1025)")
    parser.add_argument(
        "--scale", metavar="M", help="metres in one of the mesh's units (1, or as the file says)"
    )
    parser.add_argument("--up", metavar="z|y|x", help="the mesh's axis that points up (z; y for glTF)")
    help = "that to the bow, such as -y (x; z for glTF)"
    parser.add_argument(
        "--forward", metavar="AXIS", type=lambda axis: re.sub("^[-−]", "minus_", axis), help=help
    )
    parser.add_argument("--mirror", action="store_true", default=None, help="complete a half hull")
    parser.add_argument(
        "--repair", metavar="cap|convex_hull", help="what to do with an open mesh (refuse it)"
    )
