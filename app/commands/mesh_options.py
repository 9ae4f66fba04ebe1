"""The flags that say how a hull's mesh file is to be read."""

from argparse import _ActionsContainer

KEYWORDS = ("scale", "up", "forward", "repair", "mirror")


def add_arguments(parser: _ActionsContainer) -> None:
    parser.add_argument(
        "--scale", metavar="F", help="metres in one of the mesh's units (1, or as the file says)"
    )
    parser.add_argument("--up", metavar="z|y|x", help="the mesh's axis that points up (z; y for glTF)")
    parser.add_argument("--forward", metavar="AXIS", help="that to the bow, such as minus_y (x; z for glTF)")
    parser.add_argument("--mirror", action="store_true", default=None, help="complete a half hull")
    parser.add_argument(
        "--repair", metavar="cap|convex_hull", help="what to do with an open mesh (refuse it)"
    )
