"""What only a Mac needs."""

from collections.abc import Callable
from typing import Any

_kept: list[object] = []  # Cocoa holds neither an observer nor the Python behind its methods


def before_termination(act: Callable[[], object]) -> None:
    """Cmd+Q, the Dock's Quit and logging out end the process from Cocoa, with no `on_close` or `finally`."""
    from pyglet.libs.darwin import cocoapy

    def terminating_(self: Any, notification: Any) -> None:  # the underscore is the selector's colon
        act()

    name = f"KinelabObserver{len(_kept)}"
    subclass = cocoapy.ObjCSubclass("NSObject", name)
    subclass.method("v@")(terminating_)
    observer = cocoapy.ObjCClass(name).alloc().init()
    _kept.append((subclass, observer))
    cocoapy.ObjCClass("NSNotificationCenter").defaultCenter().addObserver_selector_name_object_(
        observer,
        cocoapy.get_selector("terminating:"),
        cocoapy.get_NSString("NSApplicationWillTerminateNotification"),
        None,
    )
