"""Upstream's CSV lists as `--test-list`."""

import pytest

from clcts.errors import UsageProblem
from clcts.runner.plan.lists import read_test_list
from clcts.runner.plan.selection import select
from tests.support import CATALOG

FILL = "images/clFillImage/test_cl_fill_images"
ROWS = [
    ["Copies", "buffers/test_buffers buffer_copy buffer_fill_s*"],
    ["sin", "math_brute_force/test_bruteforce sin -dg4"],
    ["Fills (pitch)", f"{FILL} 2D use_pitches CL_sRGBA"],
    ["CL_DEVICE_TYPE_CPU", "Fills", f"{FILL} 2D CL_sRGBA"],
]
CHOSEN = {
    "buffers/test_buffer_copy": None,
    "buffers/test_buffer_fill_short": None,
    "buffers/test_buffer_fill_struct": None,
    "math_brute_force/test_sin": ["/scalar=float/width=4", "/scalar=float_relaxed/width=4"],
    "images_clfillimage/test_2d": [
        "/run=plain/format=srgba_unorm_int8",
        "/run=pitches/format=srgba_unorm_int8",
    ],
}
CLEAN = "\n".join(map(",".join, ROWS))


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.delenv("CL_DEVICE_TYPE", raising=False)

    def read(text, device="cpu"):
        (tmp_path / "list.csv").write_text(text)
        return read_test_list(tmp_path / "list.csv", CATALOG, device)

    return read


def chosen(listed, **options):
    plan = select(CATALOG, listed.selectors, commands=[*listed.commands.values()], **options).plan
    return {planned.id: planned.only for planned in plan}


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.upper(),
        CLEAN.lower(),
        "\ufeff# a comment\r\n\r\n" + CLEAN.replace("\n", " \r\n\r\n").replace(",", " , "),
        "Title;Command\n" + "\n".join(";".join(f'"{x}"' for x in row) for row in ROWS),
        CLEAN.replace("/", "\\").replace("test_buffers", "test_buffers.exe"),
        CLEAN.replace("buffer_fill_s*", "'buffer_fill_s*'").replace("Copies", '"Copies, fills"'),
        CLEAN.replace("Copies", ""),
    ],
)
def test_each_line_chooses_what_its_shim_would(read, text):
    listed = read(text)
    assert (chosen(listed), listed.warnings) == (CHOSEN, [])


def test_other_options_narrow_a_list(read):
    assert [*chosen(read(CLEAN), exclude=["buffers", "sin"])] == ["images_clfillimage/test_2d"]
    quick = chosen(read(CLEAN), quick=True)["buffers/test_buffer_copy"]
    assert quick == chosen(read("buffer_copy"), quick=True)["buffers/test_buffer_copy"]


def test_a_line_for_another_kind_of_device(read, monkeypatch):
    pitches = CHOSEN["images_clfillimage/test_2d"][1:]
    assert chosen(read(CLEAN, "gpu:0"))["images_clfillimage/test_2d"] == pitches
    unknown = read(CLEAN, "intel")
    assert chosen(unknown) == CHOSEN
    assert "list.csv:4: " in unknown.warnings[0]
    monkeypatch.setenv("CL_DEVICE_TYPE", "CL_DEVICE_TYPE_GPU")
    assert chosen(read(CLEAN, None))["images_clfillimage/test_2d"] == pitches


def test_programs_that_clcts_lacks(read):
    foreign = "Sharing,gl/test_gl -x\nPipes,vendor\\test_more_pipes\n"
    (warning,) = read(foreign + CLEAN).warnings
    assert "list.csv:1,2: " in warning
    assert "test_gl, test_more_pipes" in warning
    with pytest.raises(UsageProblem, match="no line that clcts can run"):
        read(foreign)


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("half/test_half -w", "-w is ignored"),
        ("allocations/test_allocations single 5 all", "--repeat"),
        ("contractions/test_contractions -s5", "--seed"),
        ("pipes/test_pipes gpu", "--device"),
    ],
)
def test_a_word_that_is_ignored_is_named_with_its_line(read, command, said):
    (warning,) = read(f"\nTitle,{command}").warnings
    assert "list.csv:2: " in warning
    assert said in warning


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("API,api/test_api --compilation-mode spir", "--compilation-mode spir"),
        ("API,api/test_api no_such_test", "no_such_test"),
        ("API,api/test_api --list", "--list"),
        ("Buffers,buffers/test_bufers", "test_bufers"),
        ("buffer_copy,bufers/test_buffer_map", "bufers"),
        ("test_buffer_copy test_pipe_info", "nothing matches"),
    ],
)
def test_a_word_that_is_refused_is_named_with_its_line(read, row, said):
    with pytest.raises(UsageProblem, match=f"list.csv:5: .*{said}"):
        read(f"{CLEAN}\n{row}")


def test_a_path_that_is_also_an_id(read):
    test = "conversions/test_conversions"
    assert [*chosen(read(f"Conversions,{test}"))] == [test]
    assert read(f"buffer_copy,{test}").selectors == ["buffer_copy", test]
    assert read(f"Fail,{test}").selectors == [test]


def test_a_run(toy):
    name = toy.write(
        "list.csv", "Toy,toy/test_toy one\nGL,gl/test_gl\nProbe,test_cl_probe 2D* small"
    )
    assert "list.csv:2: " in toy("run", "--test-list", name, "--out", "o")
    assert set(toy.tests("o")) == {"one", "2darray"}
