import json
import logging
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

import neuralplay as npl
from neuralplay.formats.pictures import walking
from neuralplay.formats.pictures.handwriting import picture_for
from neuralplay.sources import open_source
from tests.formats.picture_files import bars, idx_bytes, write_folder, write_idx, write_picture

PICTURES, LABELS = bars(30)


def opened(path):
    project, notices = open_source(str(path))
    return project.now.data, " ".join(notice.text for notice in notices)


def write_set(folder, pattern="{part}-{content}-idx{axes}-ubyte", test="t10k", spell=str):
    for part, rows in ("train", slice(20)), (test, slice(20, None)):
        for content, array in ("images", PICTURES), ("labels", LABELS):
            write_idx(folder / spell(pattern.format(part=part, content=content, axes=array.ndim)), array[rows])
    return folder


@pytest.mark.parametrize(
    "naming",
    [
        {},
        {"pattern": "{part}-{content}.idx{axes}-ubyte.gz", "test": "test"},
        {"pattern": "{part}_{content}_idx{axes}_ubyte.xz", "spell": str.upper},
        {"pattern": "MNIST/raw/{part}-{content}-idx{axes}-ubyte.bz2"},
        {"pattern": "{part}-{content}-idx{axes}-ubyte/{part}-{content}.idx{axes}-ubyte"},
    ],
)
def test_idx_files_open_by_their_folder_or_by_any_one(tmp_path, naming):
    folder = write_set(tmp_path / "set", **naming)
    for source in folder, *(path for path in folder.rglob("*") if path.is_file()):
        data, _notices = opened(source)
        assert (data.table.values == PICTURES.reshape(30, -1)).all()
        assert (data.table.targets[:, 0] == LABELS).all()
        assert data.split.test.tolist() == list(range(20, 30))


def test_emnist_is_turned_upright_and_its_sets_are_told_apart(tmp_path):
    for name in "digits", "letters":
        write_set(tmp_path, "emnist-" + name + "-{part}-{content}-idx{axes}-ubyte", "test")
    with pytest.raises(npl.InputError, match="several sets: emnist-digits, emnist-letters"):
        opened(tmp_path)
    data, _notices = opened(tmp_path / "emnist-letters-test-labels-idx1-ubyte")
    assert data.title == "emnist-letters"
    assert (data.table.values[0] == PICTURES[0].T.ravel()).all()


def test_without_test_files_a_share_is_held_out_and_large_pictures_shrink(tmp_path):
    write_idx(tmp_path / "train-images-idx3-ubyte", np.tile(PICTURES, (1, 4, 3)))
    write_idx(tmp_path / "train-labels-idx1-ubyte", LABELS)
    data, _notices = opened(tmp_path)
    assert len(data.split.test) == 6
    assert data.input_shape == (1, 32, 32)


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("t10k-labels-idx1-ubyte", None, "“t10k-images-idx3-ubyte” has no file of labels"),
        ("t10k-labels-idx1-ubyte", idx_bytes(LABELS), "t10k-labels-idx1-ubyte: .*each of 10 pictures"),
        ("t10k-images-idx3-ubyte", idx_bytes(PICTURES[20:])[:-9], "t10k-images-idx3-ubyte: .*cut short"),
        ("t10k-images-idx3-ubyte", b"\x1f\x8b\x08", "t10k-images-idx3-ubyte: It is damaged"),
        ("t10k-images-idx3-ubyte", idx_bytes(PICTURES[20:, :8, :8]), "differ in size"),
    ],
    ids=range(5),
)
def test_a_bad_idx_file_is_named(tmp_path, name, content, complaint):
    (write_set(tmp_path) / name).unlink()
    if content:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(npl.InputError, match=complaint):
        opened(tmp_path)


def test_too_many_idx_pictures_are_refused_from_the_header(tmp_path):
    (tmp_path / "train-images-idx3-ubyte").write_bytes(b"\0\0\x08\x03" + struct.pack(">3I", 100_001, 28, 28))
    (tmp_path / "train-labels-idx1-ubyte").write_bytes(b"\0\0\x08\x01" + struct.pack(">I", 100_001))
    with pytest.raises(npl.InputError, match="100,000 pictures"):
        opened(tmp_path)


def test_every_way_to_save_a_picture_gives_the_same_pixels(tmp_path):
    grey = PICTURES[0]
    image = Image.fromarray(grey)
    exif = Image.Exif()
    exif[0x0112] = 6  # to be turned clockwise
    write_picture(tmp_path / "a/turned.png", np.rot90(grey), exif=exif)
    write_picture(tmp_path / "a/turned.tiff", np.rot90(grey), exif=exif)
    write_picture(tmp_path / "a/deep.png", grey.astype(np.uint16) * 257)
    write_picture(tmp_path / "a/deep.pgm", grey.astype(np.uint16) * 257)
    write_picture(tmp_path / "a/fractions.tif", grey.astype(np.float32) / 255)
    write_picture(tmp_path / "b/black ink.png", np.dstack([0 * grey, 255 - grey]))
    write_picture(tmp_path / "b/white ink.png", np.dstack([np.full_like(grey, 255), grey]))
    write_picture(tmp_path / "b/palette.GIF", image.convert("P"))
    write_picture(tmp_path / "b/nested/colour.bmp", image.convert("RGB"))
    write_picture(tmp_path / "b/colour.webp", image, lossless=True)
    data, _notices = opened(tmp_path)
    assert data.table.values.tolist() == [grey.ravel().tolist()] * 10


def test_photos_become_colour_squares_and_a_new_file_gets_the_same_treatment(tmp_path):
    wide = np.full((300, 600, 3), (200, 30, 30), np.uint8)
    wide[100:200, 250:350] = 0, 0, 255
    paths = [write_picture(tmp_path / "set/a/wide.jpg", wide), write_picture(tmp_path / "set/b/small.png", PICTURES[0])]
    npl.save(open_source(str(tmp_path / "set")).project, tmp_path / "saved.nplay")
    data = npl.load(tmp_path / "saved.nplay").now.data
    picture = data.table.values[0].reshape(3, 32, 32)
    assert picture[:, 0, 0].tolist() == pytest.approx([200, 30, 30], abs=3)
    is_blue = picture[2] > 150
    assert is_blue.any(axis=0).sum() == is_blue.any(axis=1).sum() > 3
    assert [picture_for(path, data).tolist() for path in paths] == data.table.values.tolist()


def test_strays_are_counted_and_what_cannot_be_read_is_named(tmp_path):
    write_folder(tmp_path, PICTURES, LABELS)
    for stray in "notes.txt", "0/Thumbs.db", "0/.DS_Store", "1/._1.png":
        (tmp_path / stray).write_text("x")
    write_folder(tmp_path / "__MACOSX", PICTURES[:2], LABELS[:2])
    whole = (tmp_path / "0/0.png").read_bytes()
    (tmp_path / "1/cut.png").write_bytes(whole[:60])
    header = b"IHDR" + struct.pack(">II", 10_000, 10_000) + whole[24:29]
    (tmp_path / "1/huge.png").write_bytes(whole[:12] + header + struct.pack(">I", zlib.crc32(header)) + whole[33:])
    data, notices = opened(tmp_path)
    assert len(data.table.values) == 30
    assert "4 stray files" in notices
    assert "1/cut.png: It is damaged" in notices
    assert "1/huge.png: It is past the limit" in notices


def test_rows_come_in_natural_order_with_every_class_early(tmp_path):
    write_folder(tmp_path, PICTURES[:14], [10] * 12 + [9] * 2)
    data, _notices = opened(tmp_path)
    assert data.table.classes == ("9", "10")
    assert data.table.targets[:2, 0].tolist() == [0, 1]
    assert (data.table.values[data.table.targets[:, 0] == 1] == PICTURES[:12].reshape(12, -1)).all()


def test_train_and_test_folders(tmp_path):
    write_folder(tmp_path / "archive/Training", PICTURES[:10], ["cat", "dog"] * 5)
    write_folder(tmp_path / "archive/test_set/test_set", PICTURES[10:14], ["Dog", "dog", "cat", "owl"])
    write_folder(tmp_path / "archive/val", PICTURES[14:16], ["cat", "dog"])
    data, notices = opened(tmp_path)
    assert data.table.classes == ("cat", "dog")
    assert len(data.split.train) == 12
    assert sorted(data.table.targets[data.split.test, 0]) == [0, 1, 1]
    assert "left out: owl" in notices


def test_train_may_be_a_class_but_not_beside_test_alone(tmp_path):
    data, _notices = opened(write_folder(tmp_path / "vehicles", PICTURES[:4], ["bus", "train"] * 2))
    assert data.table.classes == ("bus", "train")
    with pytest.raises(npl.InputError, match="a subfolder of pictures for each class"):
        opened(write_folder(tmp_path / "flat", PICTURES[:4], ["test", "train"] * 2))


def test_limits_are_refused_before_any_picture_is_read(tmp_path, monkeypatch):
    for label in range(101):
        (tmp_path / str(label)).mkdir()
        (tmp_path / str(label) / "empty.png").touch()
    with pytest.raises(npl.InputError, match="limit of 100 classes"):
        opened(tmp_path)
    monkeypatch.setattr(walking, "MAX_PICTURES", 50)
    with pytest.raises(npl.InputError, match="limit of 50 pictures"):
        opened(tmp_path)


@pytest.mark.parametrize("side", [5, 6, 14, 20])
def test_a_set_learns_with_no_options(tmp_path, run, side):
    pictures, labels = bars(100, side)
    result = json.loads(
        run("train", write_folder(tmp_path / "set", 255 - pictures, labels), "--epochs", 25, "--json").out
    )
    assert result["test_accuracy"] >= 0.95
    assert len(result["layers"]) > 3 or side == 5


def test_a_folder_with_an_examples_name_is_pointed_out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_folder(tmp_path / "digits", PICTURES, LABELS)
    assert "./digits" in opened("digits")[1]
    assert len(opened("./digits")[0].table.values) == 30
    with pytest.raises(npl.InputError, match="is one picture"):
        opened("digits/0/0.png")


def test_a_damaged_tiff_gets_only_our_own_message(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(logging.root, "handlers", [])  # as outside pytest
    path = write_picture(tmp_path / "bar.tiff", PICTURES[0], tiffinfo={277: 1})  # 277 is the samples per pixel
    one, many = (struct.pack("<HHIH", 277, 3, 1, samples) for samples in (1, 999))
    path.write_bytes(path.read_bytes().replace(one, many))
    with pytest.raises(npl.InputError, match="damaged"):
        picture_for(path, npl.load("digits").now.data)
    assert not capfd.readouterr().err
