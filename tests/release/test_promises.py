"""All that the last release offered still works. It may have grown."""

import pytest

from tests.release import surface


def takes_the_same_calls(old, new):
    """For parameters as `surface` writes them."""
    old, new = old.strip("()").split(), new.strip("()").split()
    in_order = [word.rstrip("=") for word in old if ":" not in word and "**" not in word]
    optional = {word.rstrip(":=") for word in new if word.endswith("=") or "*" in word}
    required = {word.rstrip(":") for word in old if not word.endswith("=")}
    names = {word.rstrip(":=") for word in new}
    return (
        [word.rstrip("=") for word in new[: len(in_order)]] == in_order
        and {word.rstrip(":=") for word in old} <= names
        and names - optional <= required
    )


@pytest.mark.parametrize(
    ("new", "is_kept"),
    [
        ("(a b= c:=)", True),
        ("(a= b= d= c:= e:=)", True),
        ("(b= a c:=)", False),
        ("(a b c:=)", False),
        ("(a b=)", False),
        ("(a b= c:= d:)", False),
    ],
)
def test_a_changed_signature_is_told_from_a_grown_one(new, is_kept):
    assert takes_the_same_calls("(a b= c:=)", new) is is_kept


def test_the_public_api():
    today = surface.api()
    for name, shape in surface.pinned("api").items():
        assert name in today
        if shape.startswith("("):
            assert takes_the_same_calls(shape, today[name]), (name, shape, today[name])
        else:
            assert today[name] == shape, name


@pytest.mark.parametrize("part", ["commands", "shims"])
def test_commands_flags_and_shims(part):
    assert surface.pinned(part).items() <= surface.PARTS[part]().items()


def test_every_case_id():
    def parsed(text):
        tag, *words = text.split()
        return tag, {name: set(rest.split(",")) for name, rest in (w.split("=") for w in words)}

    today = surface.cases()
    for test, text in surface.pinned("cases").items():
        (tag, axes), (new_tag, new_axes) = parsed(text), parsed(today[test])
        assert (new_tag, list(new_axes)) == (tag, list(axes)), test
        assert all(labels <= new_axes[name] for name, labels in axes.items()), test
