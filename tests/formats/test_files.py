import os
import time
from pathlib import Path

import pytest

import neuralplay as npl


@pytest.fixture
def project():
    return npl.load("xor")


def test_a_rename_that_is_refused_for_a_moment_is_tried_again(project, tmp_path, monkeypatch):
    refusals, rename = [PermissionError(13, "in use")] * 2, os.replace

    def held_by_a_scanner(*arguments):
        if refusals:
            raise refusals.pop()
        rename(*arguments)

    monkeypatch.setattr(os, "replace", held_by_a_scanner)
    npl.save(project, tmp_path / "xor.nplay")
    assert (refusals, os.listdir(tmp_path)) == ([], ["xor.nplay"])  # noqa: PTH208


def test_abandoned_drafts_are_removed_but_not_another_writers(project, tmp_path):
    abandoned, under_way = tmp_path / ".neuralplay-0-1.part", tmp_path / ".neuralplay-0-2.part"
    download = tmp_path / ".film.part"
    for path in abandoned, under_way, download:
        path.write_text("half")
    for path in abandoned, download:
        os.utime(path, (0, time.time() - 3600))
    npl.save(project, saved := tmp_path / "xor.nplay")
    assert set(tmp_path.iterdir()) == {under_way, download, saved}


@pytest.mark.parametrize("name", ["model", "model.csv", "model.toml"])
def test_a_project_opens_under_any_name(project, tmp_path, name):
    npl.save(npl.resume(project, 2), tmp_path / name)
    assert npl.load(tmp_path / name).now.position.epoch == 2


def test_a_project_with_an_examples_name_opens_in_its_place(project, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    npl.save(npl.resume(project, 2), "xor")
    with pytest.warns(UserWarning, match="in place of the example"):
        assert npl.load("xor").now.position.epoch == 2


@pytest.mark.parametrize("write", [npl.save, npl.export])
def test_someone_elses_file_is_replaced_only_by_force(project, tmp_path, write):
    (path := tmp_path / "t.csv").write_text("a,b\n1,2\n")
    with pytest.raises(npl.InputError, match="force"):
        write(project, path)
    assert path.read_text() == "a,b\n1,2\n"
    write(project, path, force=True)
    assert not path.read_bytes().startswith(b"a,b")


@pytest.mark.parametrize("write", [npl.save, npl.export])
def test_a_read_only_file_is_never_replaced(project, tmp_path, write):
    write(project, path := tmp_path / "t.csv")
    path.chmod(0o444)
    before = path.read_bytes()
    with pytest.raises(npl.InputError, match="read-only"):
        write(npl.resume(project, 1), path, force=True)
    assert path.read_bytes() == before


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps its pipes out of folders")
def test_a_device_is_never_replaced(project, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(npl.InputError, match="device"):
        npl.save(project, pipe, force=True)
    assert pipe.is_fifo()


@pytest.mark.parametrize("format", ["numpy", "torch", "onnx", "csv", "predictions", "svg", "png", "pdf"])
def test_an_export_replaces_its_own_kind_and_no_other(project, tmp_path, format):
    for _again in range(2):
        npl.export(project, path := tmp_path / "out", format)
    with pytest.raises(npl.InputError, match="force"):
        npl.save(project, path)
    strangers = {"png": Path(__file__).parents[2] / "docs/images/table.png", "numpy": Path(__file__)}
    path.write_bytes(strangers[format].read_bytes() if format in strangers else path.read_bytes()[:8] + b"mine")
    with pytest.raises(npl.InputError, match="force"):
        npl.export(project, path, format)


@pytest.mark.parametrize("first_line_kept", [0, 1], ids=["with its checksum", "without its checksum"])
def test_an_exported_script_that_has_been_edited_is_its_editors(project, tmp_path, first_line_kept):
    npl.export(project, path := tmp_path / "network.py")
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join([*lines[first_line_kept:], b"# my homework\n"]))
    with pytest.raises(npl.InputError, match="force"):
        npl.export(project, path)


def test_predictions_that_begin_with_a_validation_row_can_be_exported_again(tmp_path):
    project = npl.load("iris", validation=90, seed=1)
    for _time in range(2):
        npl.export(project, path := tmp_path / "answers.csv", "predictions")
    assert path.read_text("utf-8-sig").splitlines()[1].startswith("validation,")
