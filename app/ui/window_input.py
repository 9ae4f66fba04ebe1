"""Passes a pyglet window's events to ImGui. imgui-bundle's own backend sticks buttons and Ctrl."""

import time
from collections.abc import Callable
from typing import Any

from imgui_bundle import imgui
from pyglet.window import key, mouse

from kinelab.app.ui.interface import Interface

_BUTTONS = {mouse.LEFT: 0, mouse.RIGHT: 1, mouse.MIDDLE: 2}
_RENAMED = {
    "LEFT": "left_arrow", "RIGHT": "right_arrow", "UP": "up_arrow", "DOWN": "down_arrow",
    "PAGEUP": "page_up", "PAGEDOWN": "page_down", "NUM_ENTER": "keypad_enter",
    "BRACKETLEFT": "left_bracket", "BRACKETRIGHT": "right_bracket",
}  # fmt: skip
_SAME = [*"ABCDEFGHIJKLMNOPQRSTUVWXYZ", *(f"_{n}" for n in range(10)), *(f"F{n}" for n in range(1, 13))]
_SAME += [
    "TAB",
    "HOME",
    "END",
    "INSERT",
    "DELETE",
    "BACKSPACE",
    "SPACE",
    "ENTER",
    "ESCAPE",
    "COMMA",
    "PERIOD",
]
_KEYS = {
    getattr(key, name): getattr(imgui.Key, _RENAMED.get(name, name.lower())) for name in [*_SAME, *_RENAMED]
}
_MODIFIERS = {
    imgui.Key.mod_ctrl: {key.LCTRL, key.RCTRL},
    imgui.Key.mod_shift: {key.LSHIFT, key.RSHIFT},
    imgui.Key.mod_alt: {key.LALT, key.RALT},
    imgui.Key.mod_super: {key.LCOMMAND, key.RCOMMAND},
}
_CURSORS = {
    imgui.MouseCursor_.text_input: "text",
    imgui.MouseCursor_.resize_ew: "size_left_right",
    imgui.MouseCursor_.hand: "hand",
}


def _is_modifier(symbol: int) -> bool:
    return any(symbol in symbols for symbols in _MODIFIERS.values())


class WindowInput:
    def __init__(
        self,
        window: Any,
        interface: Interface,
        scale: Callable[[], float],
        wake: Callable[[], None] = lambda: None,
    ) -> None:
        self.last_event = time.monotonic()
        self._window, self._interface, self._scale, self._wake = window, interface, scale, wake
        self._down: set[int] = set()
        self._chorded: set[int] = set()  # keys pressed while a modifier was held
        self._cursor: str | None = None
        interface.activate()
        self._io = imgui.get_io()
        platform = imgui.get_platform_io()
        platform.platform_get_clipboard_text_fn = lambda context: window.get_clipboard_text()
        platform.platform_set_clipboard_text_fn = lambda context, text: window.set_clipboard_text(text)
        window.push_handlers(self)

    def show_cursor(self) -> None:
        self._interface.activate()
        wanted = next((name for kind, name in _CURSORS.items() if kind == imgui.get_mouse_cursor()), None)
        if wanted != self._cursor:
            self._cursor = wanted
            self._window.set_mouse_cursor(self._window.get_system_mouse_cursor(wanted))

    def touch(self) -> None:
        self.last_event = time.monotonic()
        self._wake()

    def on_mouse_motion(self, x: float, y: float, *_: Any) -> None:
        self.touch()
        (width, height), pixels = self._window.get_size(), self._window.get_framebuffer_size()[0]
        points = pixels / max(width, 1) / self._scale()
        self._io.add_mouse_pos_event(x * points, (height - y) * points)

    on_mouse_drag = on_mouse_motion

    def on_mouse_leave(self, *_: Any) -> None:
        self.touch()
        if not any(self._io.mouse_down):
            self._io.add_mouse_pos_event(-imgui.FLT_MAX, -imgui.FLT_MAX)

    def on_mouse_press(self, x: float, y: float, button: int, _: int, down: bool = True) -> None:
        self.on_mouse_motion(x, y)
        if button in _BUTTONS:
            self._io.add_mouse_button_event(_BUTTONS[button], down)

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self.on_mouse_press(x, y, button, modifiers, False)

    def on_mouse_scroll(self, x: float, y: float, across: float, up: float) -> None:
        self.on_mouse_motion(x, y)
        self._io.add_mouse_wheel_event(across, up)

    def on_key_press(self, symbol: int, _: int, down: bool = True) -> bool:
        """True keeps the event from pyglet, which would close the window at Escape."""
        self.touch()
        held = {other for other in self._down if _is_modifier(other)}
        if down and held and not _is_modifier(symbol):
            self._chorded.add(symbol)
        elif symbol in held:
            # Releasing the letter first makes ImGui give the chord a frame, however quickly it was struck.
            while self._chorded:
                self.on_key_release(self._chorded.pop(), 0)
        (self._down.add if down else self._down.discard)(symbol)
        for modifier, symbols in _MODIFIERS.items():
            self._io.add_key_event(modifier, bool(symbols & self._down))
        if symbol in _KEYS:
            self._io.add_key_event(_KEYS[symbol], down)
            if down and held & _MODIFIERS[imgui.Key.mod_super] and self._io.config_mac_osx_behaviors:
                self.on_key_release(symbol, 0)  # Cocoa tells of no release under Cmd, and undo would repeat
        return True

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self.on_key_press(symbol, modifiers, False)

    def on_text(self, text: str) -> None:
        if text.isprintable():
            self._io.add_input_characters_utf8(text)

    def on_activate(self) -> None:
        self.touch()
        self._io.add_focus_event(True)

    def on_deactivate(self) -> None:
        """The release of a held key would go to another window, so every key is let go now."""
        for symbol in list(self._down):
            self.on_key_release(symbol, 0)
        self._io.add_focus_event(False)

    @property
    def holding(self) -> bool:
        return bool(self._down) or any(self._io.mouse_down) or self._io.want_text_input
