"""The checks fail on any damage, pass on none, and name what they can."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clcts.harness import (
    FLOAT,
    SHORT,
    UCHAR,
    UINT,
    Allowed,
    Failure,
    Handle,
    Numbers,
    Reference,
    Tolerance,
    packed_bytes,
    uints,
)
from clcts.harness.checks import Checks
from clcts.harness.cl.trace import Trace
from clcts.harness.objects.host import GUARD_SIZE, HostBlock, memory_at
from clcts.harness.objects.ownership import Owner
from clcts.harness.values.data import mix, stream

KEYS = st.integers(0, 2**64 - 1)
DATA = stream(1, 4096)


def host(data):
    memory = HostBlock(Trace(), len(data), 128).memory()
    memory.store(data)
    return memory


def checks():
    return Checks(
        SimpleNamespace(api=SimpleNamespace(trace=Trace()), case=Owner(None), settings=None)
    )


def complaint(check, *arguments, **options):
    with pytest.raises(Failure) as caught:
        getattr(checks(), check)(*arguments, **options)
    return caught.value.message


@given(KEYS, st.integers(1, 3000), st.data())
def test_one_wrong_bit_is_found_where_it_is(key, size, draw):
    expected = stream(key, size)
    checks().expect_equal(host(expected), expected)
    got, at = expected.copy(), draw.draw(st.integers(0, size - 1))
    got[at] ^= 1 << draw.draw(st.integers(0, 7))
    message = complaint("expect_equal", host(got), expected)
    assert f"1 of {size} bytes differ, first at offset {at}" in message


@pytest.mark.parametrize(
    ("got", "shape"),
    [
        (~DATA, "destination untouched"),
        (np.concatenate([DATA[:-3], ~DATA[-3:]]), "tail missing, the last 3 bytes"),
        (np.concatenate([~DATA[:5], DATA[5:]]), "head missing, the first 5 bytes"),
        (np.roll(DATA, 24), "shifted by"),
        (np.concatenate([DATA[7:], stream(2, 7)]), "shifted by 7 bytes, earlier"),
        (DATA.view("u4").reshape(-1, 2)[:, ::-1].ravel().view("u1"), "lanes swapped"),
    ],
)
def test_damage_is_named(got, shape):
    assert shape in complaint("expect_equal", host(got), DATA)


def test_an_overrun_is_named():
    got = DATA.copy()
    got[200:204] ^= 0x55
    message = complaint("expect_equal", host(got), DATA, before=DATA, span=slice(100, 200))
    assert "outside the range 100..200, 4 after" in message


@given(st.integers(1, 500), st.integers(0, 3), st.integers(0, GUARD_SIZE - 1), st.booleans())
def test_guard_bytes_notice_a_stray_write(size, skew, distance, after):
    block = HostBlock(Trace(), size, 128, skew)
    block.memory().store(stream(0, size))
    block.expect_guards()
    assert int(block) % 128 == skew
    stray = Handle(int(block) + (size + distance if after else -1 - distance))
    memory_at(Trace(), stray, 1).store(np.zeros(1, np.uint8))
    with pytest.raises(Failure, match="after" if after else "before"):
        block.expect_guards()


@given(KEYS, st.integers(4, 40), st.integers(2, 200), st.randoms())
def test_packets_may_come_in_any_order_but_whole(key, size, count, rng):
    packet, sent = packed_bytes(size), stream(key, size * count)
    rows = sent.reshape(count, size)[rng.sample(range(count), count)]
    checks().expect_packets(host(rows.ravel()), sent, packet)

    doubled = rows.copy()
    doubled[0] = doubled[1]
    assert "1 lost, 1 doubled" in complaint("expect_packets", host(doubled.ravel()), sent, packet)

    torn = rows.copy()  # every sum stays as it was
    torn[[0, 1], 2:] = rows[[1, 0], 2:]
    assert "2 corrupt" in complaint("expect_packets", host(torn.ravel()), sent, packet)


def test_padding_and_refused_packets_take_no_part():
    packet, sent = UINT.vector(3), stream(3, 32)
    got = sent.copy()
    got[12:16] ^= 0xFF
    checks().expect_packets(host(got), sent, packet)
    statuses = host(uints([0, 1]))
    got[16:] = 0
    checks().expect_packets(host(got), sent, packet, accepted=statuses, received=statuses)
    assert "1 lost" in complaint("expect_packets", host(got), sent, packet, received=statuses)


def test_a_typed_model_is_compared_as_its_bytes_less_padding():
    model = DATA.view("i2").reshape(-1, 4)
    got = model.copy()
    got[:, 3] = 7
    checks().expect_equal(host(got.view("u1").ravel()), model, element=SHORT.vector(3))
    got[5, 2] = model[5, 2] ^ 1
    with pytest.raises(Failure) as caught:
        checks().expect_equal(host(got.view("u1").ravel()), model, element=SHORT.vector(3))
    assert f"element [5, 2] is {got[5, 2]}, expected {model[5, 2]}" in caught.value.details


def test_a_pointer_with_its_top_bit_set_is_no_negative_number():
    checks()._expect_one_of(
        "a 32-bit pointer", host(uints(2**31)), [Handle(2**31)], is_signed=False, damage=""
    )


@pytest.mark.parametrize(
    "make",
    [lambda: UCHAR(256), lambda: UINT(-1), lambda: Numbers("cl_uint", 2**32), lambda: uints(2**32)],
)
def test_a_number_that_is_too_wide_raises(make):
    with pytest.raises(OverflowError):
        make()


def test_the_host_is_overruled_only_by_the_exact_bounds():
    values, low = np.array([1, 5, 9], "f4"), np.array([1, 4, 8], "f4")
    exact = {1: Allowed.between(values[1:2], values[1:2]), 2: Allowed.between(low[2:], low[2:])}
    allowed = replace(Allowed.between(low, low), exactly=exact.get)
    message = complaint(
        "_expect_within", host(values.view("u1")), allowed, "it", [values * 2], 1, "", ""
    )
    assert message.startswith("it: lane 2 is 9.0 (0x1.2p+3) for 18.0")


@given(KEYS)
def test_floats_and_their_poison_are_ordinary_numbers(key):
    data = stream(key, 4096, FLOAT.keep, FLOAT.force)
    for values in data.view("f4"), (~data).view("f4"):
        assert np.isfinite(values).all()
        assert (np.abs(values) >= np.finfo("f4").tiny).all()


@given(st.integers(0, 2**63))
def test_data_differs_by_position_and_key(key):
    words = np.concatenate([stream(mix(key), 2**19), stream(mix(key + 1), 2**12)]).view("u8")
    assert len(np.unique(words)) == len(words)


def test_a_zero_of_the_wrong_sign_is_called_so():
    x, device = np.array([-0.0], "f4"), SimpleNamespace(has=lambda name: name != "embedded")
    allowed = Reference(own=np.trunc).allowed([x], Tolerance(0, signed_zeros=True), device)
    with pytest.raises(Failure) as caught:
        checks()._expect_within(host((-x).view("u1")), allowed, "it", [x], 1, "", "")
    text = " ".join([caught.value.message, *caught.value.details])
    assert "the zero has the wrong sign" in text and "0 ULP" not in text
