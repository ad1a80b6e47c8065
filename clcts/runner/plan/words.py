"""Reads the arguments of one of upstream's programs, for a shim or a line of a test list."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase

from clcts.errors import UsageProblem
from clcts.harness import Effect, Suite
from clcts.harness.cases.effects import Setting
from clcts.records import CACHE_MODES, MODES

_WIMPY = Effect(ignored="it only makes upstream check less, and clcts runs its usual cases")
_THREADS = Effect(sets="threads")

# The words of every program. Of two keys for one option, the first that fits counts.
_COMMON = {
    **dict.fromkeys(["--help", "--list"], Effect()),
    "--wimpy": _WIMPY,
    "--num-worker-threads {}": Effect(sets="jobs"),
    **dict.fromkeys(["--disable-threadpool", "--num-threadpool-threads {}", "-t {}"], _THREADS),
    **{
        f"--compilation-mode {x}": Effect(sets="compilation_mode")
        for x in MODES["--compilation-mode"]
    },
    "--compilation-mode *": Effect(refused="use online, binary or spir-v"),
    **{f"--compilation-cache-mode {x}": Effect(sets="compilation_cache_mode") for x in CACHE_MODES},
    "--compilation-cache-mode *": Effect(refused=f"use one of {', '.join(CACHE_MODES)}"),
    "--compilation-cache-path *": Effect(sets="compilation_cache_path"),
    "--compilation-program *": Effect(sets="compilation_program"),
    "--disable-spirv-validation": Effect(sets="disable_spirv_validation"),
    "--spirv-validator *": Effect(sets="spirv_validator"),
    "--invalid-object-scenarios=nullptr": Effect(ignored="it only asks for upstream's default"),
    "--invalid-object-scenarios=*": Effect(refused="these tests pass no object of a wrong type"),
    "{}": Effect(sets="elements", recorded=False),
}
# Upstream records these by their long names.
_LONG = {"-h": "--help", "-list": "--list", "-w": "--wimpy", "-m": "--disable-threadpool"}
_COMMON_LETTERS = {"w": _WIMPY, "[{}]": _WIMPY, "m": _THREADS}
_NO_COUNT = Effect(ignored="as upstream, a count below 1 leaves the default", recorded=False)
_NO_EFFECT = Effect(ignored="the suite gives it no effect")
_NUMBER = "([0-9]{1,20})"
_DEVICE_TYPE = (
    "all|cpu|gpu|accelerator|custom|CL_DEVICE_TYPE_(ALL|CPU|GPU|ACCELERATOR|CUSTOM|DEFAULT)"
)


@dataclass(frozen=True)
class Word:
    """`text` is for messages, and `key` is its entry in a table. The selectors of words from one
    group of `choices` add up."""

    text: str
    key: str
    effect: Effect
    number: int | None = None
    choice: int | None = None
    is_letter: bool = False

    @property
    def value(self) -> str | bool:
        """What follows an option such as `--compilation-mode`; True if nothing does."""
        value = self.text.partition(" ")[2]
        return (value if self.key.endswith("*") else value.lower()) or True


@dataclass
class Arguments:
    """`words` choose cases. `recorded` is as upstream writes the result file. A seed among the
    `settings` that has no number is random. `variables` choose the device, each with its word and
    its value. `ignored` has the reason for each such word."""

    names: list[str] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)
    recorded: list[str] = field(default_factory=list)
    settings: dict[Setting, Word] = field(default_factory=dict)
    variables: dict[str, tuple[str, str]] = field(default_factory=dict)
    ignored: dict[str, str] = field(default_factory=dict)


def parse(texts: Sequence[str], suite: Suite, *, any_case: bool = False) -> Arguments:
    """Raises for a word that is unknown or refused."""
    found, words = Arguments(), list[Word]()
    rest, vocabulary = deque(texts), _Vocabulary(suite, any_case)
    while rest:
        text = rest.popleft()
        if word := vocabulary.word(text, rest):
            words.append(word)
            if word.effect.recorded:
                found.recorded.append(word.key if word.key in _LONG.values() else word.text)
        elif text.startswith("-"):
            words += vocabulary.letters(text)
            found.recorded.append(text)
        else:
            found.names.append(text)
    _refuse(words, suite)
    words = _take_endings(found, any_case) + words
    for word in _last_of_each_group(_not_undone(words, found), found):
        if word.effect.ignored:
            found.ignored[word.text] = word.effect.ignored
        elif word.effect.sets:
            found.settings[word.effect.sets] = word
        else:
            found.words.append(word)
    if "jobs" in found.settings and (word := found.settings.pop("threads", None)):
        found.ignored[word.text] = "the workers are counted already, and each has one thread"
    return found


class _Vocabulary:
    """The words that a suite's program takes. Its own come before the common ones."""

    def __init__(self, suite: Suite, any_case: bool) -> None:
        self._suite = suite
        self._folds = (str, str.lower) if any_case else (str,)

    def word(self, text: str, rest: deque[str]) -> Word | None:
        """Takes its value, if it has one, from the `rest`."""
        suite = self._suite
        for fold in self._folds:
            for choice, group in enumerate(suite.choices):
                for key in (key for key in group if key and fold(key) == fold(text)):
                    lifts_default = "" in group and not group[key]
                    effect = Effect() if lifts_default else effect_of(group[key])
                    return Word(text, key, effect, choice=choice)
            for table, name in (suite.words, text), (_COMMON, _LONG.get(fold(text), text)):
                if keys := [key for key in table if _fits(fold(name), fold(key.split()[0]))]:
                    return self._with_value(
                        text, {key: effect_of(table[key]) for key in keys}, rest
                    )
        if re.fullmatch(f"-{_NUMBER}", text) and not suite.letters:
            return Word(text, "", _NO_COUNT)
        return None

    def _with_value(self, text: str, effects: Mapping[str, Effect], rest: deque[str]) -> Word:
        key = next(iter(effects))
        if " " in key:
            if not rest:
                raise UsageProblem(f"{text} needs a value")
            value = rest.popleft()
            folded = self._folds[-1](value)
            key = next((key for key in effects if _fits(folded, key.partition(" ")[2])), key)
            if key.endswith("{}") and not _fits(value, "{}"):
                raise UsageProblem(f"{text} needs a whole number, not '{value}'")
            text = f"{text} {value}"
        word = Word(text, key, effects[key], _number(text, key))
        if word.number == 0 and key == "{}" and word.effect.sets:
            return replace(word, effect=_NO_COUNT)
        return word

    def letters(self, text: str) -> Iterator[Word]:
        """Those of a word such as `-d16`."""
        table = {**_COMMON_LETTERS, **self._suite.letters} if self._suite.letters else {}
        keys, rest = sorted(table, key=len, reverse=True), text[1:]
        while True:
            starts = (
                (key, found[0])
                for fold in self._folds
                for key in keys
                if (found := re.match(_pattern(fold(key)), fold(rest)))
            )
            key, start = next(starts, ("", ""))
            if not key:
                raise UsageProblem(f"the option {text} is not one of this program's")
            yield Word(f"-{start}", key, table[key], _number(start, key), is_letter=True)
            if not (rest := rest[len(start) :]):
                return


def effect_of(given: Effect | Sequence[str]) -> Effect:
    if isinstance(given, Effect):
        return given
    return Effect(only=given) if given else _NO_EFFECT


def _pattern(key: str) -> str:
    return _NUMBER.join(map(re.escape, key.split("{}")))


def _fits(text: str, key: str) -> bool:
    return bool(re.fullmatch(_pattern(key), text)) if "{}" in key else fnmatchcase(text, key)


def _number(text: str, key: str) -> int | None:
    found = re.fullmatch(_pattern(key), text, re.IGNORECASE) if "{}" in key else None
    return int(found[1]) if found else None


def _refuse(words: Sequence[Word], suite: Suite) -> None:
    for word in words:
        if word.effect.refused:
            raise UsageProblem(f"{word.text} is not supported: {word.effect.refused}")
    for some, others in suite.clashes:
        for one in (word for word in words if word.key in some):
            for other in (word for word in words if word.key in others):
                raise UsageProblem(f"clcts has no case with both {one.text} and {other.text}")


def _take_endings(found: Arguments, any_case: bool) -> list[Word]:
    """As upstream, these are known only at the end, so `all` before them means every test."""

    def taken(pattern: str) -> str:
        flags = re.IGNORECASE if any_case else 0
        is_there = found.names and re.fullmatch(pattern, found.names[-1], flags)
        return found.names.pop() if is_there else ""

    randomize = taken("randomize")
    for variable, pattern, prefix in (
        ("CL_DEVICE_TYPE", _DEVICE_TYPE, ""),
        ("CL_DEVICE_INDEX", "id[0-9]+", "id"),
        ("CL_PLATFORM_INDEX", "pid[0-9]+", "pid"),
    ):
        if text := taken(pattern):
            found.variables[variable] = text, text[len(prefix) :]
    return [Word(randomize, "", Effect(sets="seed"))] if randomize else []


def _not_undone(words: Iterable[Word], found: Arguments) -> list[Word]:
    """A letter that is a switch toggles."""
    kept: list[Word] = []
    for word in words:
        is_switch = word.effect.without or word.effect.sets in ("fail_fast", "exhaustive")
        if word.is_letter and is_switch and word in kept:
            kept.remove(word)
            found.ignored[f"{word.text} {word.text}"] = "as upstream, the second undoes the first"
        else:
            kept.append(word)
    return kept


def _last_of_each_group(words: Sequence[Word], found: Arguments) -> Iterator[Word]:
    groups = [word.effect.last_of or word.effect.sets for word in words]
    last = dict(zip(groups, words, strict=True))
    for group, word in zip(groups, words, strict=True):
        if not group or word is last[group]:
            yield word
        elif word.text != last[group].text:
            found.ignored[word.text] = f"{last[group].text} takes its place"
