"""The mouse, the keys and the windows of a Windows desktop, worked through its own API."""

import ctypes
import time
from ctypes import byref, wintypes

user32 = ctypes.windll.user32
user32.SetProcessDPIAware()

CAPTION, MINIMISE, MAXIMISE, CLOSE = 2, 8, 9, 20  # answers to WM_NCHITTEST
_BUTTONS = {1: (0x02, 0x04), 2: (0x20, 0x40), 3: (0x08, 0x10)}  # down and up, by X's numbers
_KEYS = {"ctrl": 0xA2, "shift": 0xA0, "alt": 0xA4, "space": 0x20, "Return": 0x0D, "Escape": 0x1B, "Tab": 0x09}
_KEYS |= {"BackSpace": 0x08, "comma": 0xBC, "period": 0xBE, "bracketleft": 0xDB, "bracketright": 0xDD}
_KEYS |= {"Left": 0x25, "Up": 0x26, "Right": 0x27, "Down": 0x28, "Delete": 0x2E}
_KEYS |= {f"F{number}": 0x6F + number for number in range(1, 13)}


def windows(title):
    found = set()

    @ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.HWND, wintypes.LPARAM)
    def note(window, _):
        text = ctypes.create_unicode_buffer(200)
        # Asking a hidden context's window of this process would wait for ever on its thread.
        if user32.IsWindowVisible(window):
            user32.GetWindowTextW(window, text, len(text))
        if text.value == title:
            found.add(window)
        return True

    user32.EnumWindows(note, 0)
    return found


def frame(window):
    """Left, top, right and bottom, with the title bar."""
    box = wintypes.RECT()
    user32.GetWindowRect(window, byref(box))
    return box.left, box.top, box.right, box.bottom


def title_bar_part(window, part):
    """The middle of it, on the screen."""
    left, top, right, _ = frame(window)
    y = (top + _on_screen(window, 0, 0)[1]) // 2
    xs = [
        x for x in range(left, right, 4) if user32.SendMessageW(window, 0x84, 0, y << 16 | x & 0xFFFF) == part
    ]
    return xs[len(xs) // 2], y


def xdotool(words):
    """Obeys those of xdotool's commands that the tests use."""
    verbs = {
        "mousemove": _move,
        "mousedown": lambda button: user32.mouse_event(_BUTTONS[button][0], 0, 0, 0, 0),
        "mouseup": lambda button: user32.mouse_event(_BUTTONS[button][1], 0, 0, 0, 0),
        "click": _click,
        "keydown": lambda name: _key(name, True),
        "keyup": lambda name: _key(name, False),
        "key": _strike,
        "type": lambda *given: _type(given[-1]),
        "windowraise": user32.BringWindowToTop,
        "windowfocus": _focus,
        "windowsize": _resize,
        "windowunmap": lambda window: user32.ShowWindow(window, 6),
        "windowmap": lambda window: user32.ShowWindow(window, 9),
    }
    commands = []
    for word in words:
        if word in verbs and "--" not in (commands[-1] if commands else ()):
            commands.append([word])
        elif word != "--sync":
            commands[-1].append(word)
    for verb, *arguments in commands:
        verbs[verb](*arguments)
        time.sleep(0.02)


def _on_screen(window, x, y):
    point = wintypes.POINT(x, y)
    user32.ClientToScreen(window, byref(point))
    return point.x, point.y


def _move(*given):
    """Not by SetCursorPos, at which Wine moves X's pointer too, as a second mouse."""
    place = _on_screen(*given[1:]) if given[0] == "--window" else given
    x, y = ((pixel * 65536 + 32768) // user32.GetSystemMetrics(axis) for axis, pixel in enumerate(place))
    user32.mouse_event(0x8001, x, y, 0, 0)  # a move, to a share of the screen


def _click(*given):
    *options, button = given
    for _ in range(options[1] if options[:1] == ["--repeat"] else 1):
        if button in (4, 5):
            user32.mouse_event(0x800, 0, 0, 120 if button == 4 else -120, 0)
        else:
            xdotool(["mousedown", button, "mouseup", button])


def _key(name, down):
    code = _KEYS.get(name) or user32.VkKeyScanW(ord(name)) & 0xFF
    user32.keybd_event(code, user32.MapVirtualKeyW(code, 0), 0 if down else 2, 0)


def _strike(*chords):
    for chord in chords:
        for down, names in ((True, chord.split("+")), (False, reversed(chord.split("+")))):
            for name in names:
                _key(name, down)
                time.sleep(0.01)


def _type(text):
    for letter in text:
        user32.PostMessageW(user32.GetForegroundWindow(), 0x102, ord(letter), 1)  # WM_CHAR


def _focus(window):
    user32.SetForegroundWindow(window)


def _resize(window, width, height):
    (left, top, right, bottom), inside = frame(window), wintypes.RECT()
    user32.GetClientRect(window, byref(inside))
    size = (width + right - left - inside.right, height + bottom - top - inside.bottom)
    user32.SetWindowPos(window, 0, 0, 0, *size, 0x06)  # neither moved nor raised
