"""Loaded by each Python that the tests start on Windows, so that Kinelab's folders follow the XDG variables.

Windows keeps settings, state and cache in one folder, and the tests must move the first two alone.
"""

import os
from pathlib import Path

import platformdirs


def follow(function, variable):
    usual = getattr(platformdirs, function)

    def folder(appname="", *arguments, **options):
        moved = os.environ.get(variable)
        return Path(moved, appname) if moved else usual(*filter(None, [appname]), *arguments, **options)

    setattr(platformdirs, function, folder)


follow("user_config_path", "XDG_CONFIG_HOME")
follow("user_state_path", "XDG_STATE_HOME")
follow("user_cache_path", "XDG_CACHE_HOME")
follow("user_pictures_path", "XDG_PICTURES_DIR")
