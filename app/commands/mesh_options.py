"""The flags that say how a hull's mesh file is to be read."""

from argparse import ArgumentParser

KEYWORDS = ("scale", "up", "repair")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--scale", metavar="F", help="metres in one of the mesh's units (1)")
    parser.add_argument("--up", metavar="z|y|x", help="the mesh's axis that points up (z)")
    parser.add_argument(
        "--repair", metavar="cap|convex_hull", help="what to do with an open mesh (refuse it)"
    )
