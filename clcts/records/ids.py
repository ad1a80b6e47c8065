"""The parts of an id."""


def suite_of(any_id: str) -> str:
    return any_id.partition("/")[0]


def test_of(any_id: str) -> str:
    return "/".join(any_id.split("/")[:2])
