"""How well some typed words fit a thing's names: in any order, cut short, misspelt, or by another name."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

_SMALL_WORDS = {"a", "an", "the", "to", "of", "as", "for", "it", "in", "on", "my", "how", "do", "i", "set"}
_OTHER_WORDS = {
    "tire": "tyre",
    "center": "centre cg",
    "curb": "kerb",
    "weight": "mass",
    "suspension": "stiffness damping spring",
    "shock": "damping",
    "damper": "damping",
    "storm": "state",
    "ship": "boat hull",
    "chute": "parachute",
    "movie": "video",
    "gif": "video",
    "mp4": "video",
    "picture": "screenshot",
    "graph": "plot",
    "load": "open",
    "import": "open",
    "exit": "quit",
    "optimise": "solve",
    "optimize": "solve",
}
_LEAST_LIKENESS = 0.75  # difflib's ratio for two swapped letters in four
_NAMES, _HELP, _MEANING = 0.7, 0.35, 0.8  # what a match is worth there, or by another word, beside the title


class Names(NamedTuple):
    title: tuple[str, ...]
    others: tuple[str, ...]
    help: tuple[str, ...]


@lru_cache(maxsize=4096)
def words_of(text: str) -> tuple[str, ...]:
    """In lower case, without accents or a plural's s."""
    plain = unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode()
    return tuple(re.sub(r"(?<=[a-z]{2}[a-rt-z])s$", "", word) for word in re.findall(r"[a-z0-9]+", plain))


def names_of(title: str, others: str = "", help: str = "") -> Names:
    return Names(words_of(title), words_of(others), words_of(help))


def fit(query: str, names: Names) -> float:
    """0 for no match. One with most of the words, but not all, stays under 1."""
    every = words_of(query)
    typed = [word for word in every if word not in _SMALL_WORDS] or list(every)
    fits = [_word_fit(word, names) for word in typed]
    found = sum(map(bool, fits))
    if not found or found < len(typed) / 2:
        return 0.0
    if found < len(typed):
        return sum(fits) / len(typed)
    # The fewer words of the title that are left over, the more surely it is the one meant.
    covered = sum(any(_likeness(word, own) for word in every) for own in names.title) / (
        len(names.title) or 1
    )
    return 1 + sum(fits) / len(typed) + 0.2 * covered + 0.3 * (every == names.title)


def _word_fit(word: str, names: Names) -> float:
    direct = _best(word, names)
    if len(names.title) > 1 and len(word) > 1:
        joined, initials = "".join(names.title), "".join(own[0] for own in names.title)
        direct = max(direct, 0.9 * _likeness(word, joined) * (len(word) > len(names.title[0])))
        direct = max(direct, 0.6 * (word == initials))
    return max([direct, *(_MEANING * _best(other, names) for other in words_of(_OTHER_WORDS.get(word, "")))])


def _best(word: str, names: Names) -> float:
    fits = [_likeness(word, own) for own in names.title]
    fits += [_NAMES * _likeness(word, own) for own in names.others]
    return max([*fits, _HELP * (len(word) > 2 and any(own.startswith(word) for own in names.help))])


@lru_cache(maxsize=1 << 15)
def _likeness(word: str, own: str) -> float:
    if own.startswith(word):
        return 1.0 if word == own else 0.85
    if len(word) < 4 or not word.isalpha():
        return 0.0
    if word in own:
        return 0.6
    if len(set(word) - set(own)) > 1 + len(word) // 6:  # far cheaper than the ratio
        return 0.0
    wholes = (own, own[: len(word)]) if len(word) > 4 else (own,)  # a long word may be unfinished too
    ratio = max(SequenceMatcher(None, word, whole).ratio() for whole in wholes)
    return 0.65 * ratio if ratio >= _LEAST_LIKENESS and (word[0] == own[0] or ratio > 0.8) else 0.0
