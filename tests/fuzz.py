"""Mangled projects, lessons, tables, pictures and links: each must open and work, or get a clear refusal.

For a long run: python -m tests.fuzz COUNT SEED

Each input has a cap on its time and, on Linux, on memory. One that fails is kept, and its place is printed.
One that passes the cap on time, or that crashes Python, ends the run, and stays in the temporary folder
neuralplay-fuzz-*, in `input`.
"""

import faulthandler
import io
import random
import re
import shutil
import sys
import traceback
import warnings
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import NamedTuple
from zipfile import ZipFile

import numpy as np
from PIL import Image

import neuralplay as npl
from neuralplay.api import tasks
from neuralplay.core.batches import Position
from neuralplay.course.grading import as_it_stood, mark_file
from neuralplay.course.homework import handout_of
from neuralplay.course.lessons import course, lesson_from
from neuralplay.course.marksheet import Marksheet
from neuralplay.course.writing import lesson_text
from neuralplay.experiment import replay, stepper
from neuralplay.experiment.edits.settings import pin
from neuralplay.formats.exports.results import as_csv
from neuralplay.formats.pictures.decoding import FORMATS
from neuralplay.formats.pictures.handwriting import picture_for
from neuralplay.formats.tables.reader import Request, read_file
from neuralplay.sources import open_source
from tests.course.homework import grade
from tests.course.made_up_class import HOMEWORK, write_class
from tests.formats.picture_files import PACKERS, bars, idx_bytes, write_folder, write_idx
from tests.formats.samples import write_birds

SAMPLES = Path(__file__).parent / "formats"
TOKENS = [
    b"0",
    b"1",
    b"2",
    b"-1",
    b"513",
    b"1e308",
    b"1e-320",
    b"nan",
    b"inf",
    b"99999999999999999999",
    b"1000000000",
    b"0.5",
    b'""',
    b"[]",
    b"{}",
    b"null",
    b"true",
    b"\0",
    b"\xff",
    b"\n",
    b",",
    b";",
    b'"',
    b"\t",
    b" ",
    b"softmax",
    b"step",
    "한".encode(),
]
LINK = b"https://playground.tensorflow.org/#activation=relu&batchSize=10&learningRate=0.03&noise=5&networkShape=4,2&percTrainData=50&regularization=L1&regularizationRate=0.1&x=true"
ARFF = (
    b"""% a comment
@relation weather
@attribute outlook {sunny, 'light rain'}
@attribute wind numeric
@attribute note string
@attribute play {yes, no}
@data
"""
    + b"sunny,1.5,a,yes\n'light rain',?,b,no\n{1 7, 2 a, 3 no}\n" * 4
)
MEMORY = 4 * 2**30
SECONDS = 30


class Original(NamedTuple):
    """A sound input, and what is done with each mangled copy."""

    name: str  # of its file
    content: bytes
    use: Callable[[Path], None]
    pack: Callable[[bytes], bytes] = bytes  # after the mangling, which a checksum would otherwise catch


def mangled(content, rng):
    for _change in range(rng.choice([1, 1, 2, 5])):
        words = list(re.finditer(rb"-?[\d.]+" if rng.random() < 0.6 else rb"\w+", content))
        start = rng.randrange(len(content) + 1)
        end = start + rng.choice([0, 1, 9, 10**4])
        if words and rng.random() < 0.7:
            start, end = rng.choice(words).span()
        content = content[:start] + rng.choice([*TOKENS, b"", content[start:end] * 3]) + content[end:]
    return content


def overwritten(content, rng):
    """With a few bytes changed in place, which leaves a binary file's offsets right."""
    changed = bytearray(content)
    for _change in range(rng.choice([1, 1, 2, 5])):
        changed[rng.randrange(len(changed))] = rng.choice([0, 1, 127, 255, rng.randrange(256)])
    return bytes(changed)


def mangled_file(content, rng):
    if content.startswith(b"PK"):
        return mangled_zip(content, rng)
    if b"\0" in content and rng.random() < 0.6:
        return overwritten(content, rng)
    return mangled(content, rng)


def mangled_zip(content, rng):
    """Mostly within one entry, or the checksums would catch it all."""
    if rng.random() < 0.2:
        return mangled(content, rng)
    with ZipFile(io.BytesIO(content)) as archive, ZipFile(out := io.BytesIO(), "w") as changed:
        victim = rng.choice(
            [
                name
                for name in archive.namelist()
                for _weight in range(9 if re.search("json|sheet1|content.xml", name) else 1)
            ]
        )
        for name in archive.namelist():
            changed.writestr(name, mangled(archive.read(name), rng) if name == victim else archive.read(name))
    return out.getvalue()


def table_originals(folder):
    import pandas as pd

    birds = write_birds(folder / "birds.csv", 15)
    text = birds.read_bytes()
    pd.read_csv(birds).to_excel(folder / "birds.xlsx", index=False)
    with ZipFile(folder / "birds.zip", "w") as archive:
        archive.write(birds, birds.name)
        archive.writestr("weather.arff", ARFF)
    workbooks = [folder / "birds.xlsx", SAMPLES / "birds.xls", SAMPLES / "birds.ods"]
    cases = [SAMPLES / "cases" / name for name in ("merged-labels.xlsx", "orange.tab", "units-train.csv")]
    found = files([birds, folder / "birds.zip", *workbooks, *cases], open_file)
    found.append(Original("weather.arff", ARFF, open_file))
    for separator in b";", b" ", b"\t":
        found.append(Original("birds.txt", text.replace(b" ", b"_").replace(b",", separator), open_file))
    for encoding in "cp949", "utf-16":
        found.append(Original("birds.csv", text.decode().replace("island", "사는 섬").encode(encoding), open_file))
    for ending, pack in PACKERS.items():
        found.append(Original(f"birds.csv{ending}", pack(text), open_file))
        found.append(Original(f"birds.csv{ending}", text, open_file, pack))
    _names, _newline, nameless = text.partition(b"\n")
    answer = partial(answer_rows, npl.load(birds))
    return [*found, Original("rows.csv", text, answer), Original("rows.csv", nameless, answer)]


def project_originals(folder):
    pictures = write_folder(folder / "pictures", *bars(8))
    projects = [
        npl.load(write_birds(folder / "birds.csv", 15)),
        npl.load("xor", dropout=0.2, batch_norm=True),
        npl.load("lesson-3"),
        npl.load(pictures, hidden="c2x3p-4"),
    ]
    paths = [SAMPLES / "version-1-held-out.nplay", SAMPLES / "version-2.nplay"]
    for index, project in enumerate(projects):
        paths.append(folder / f"{index}.nplay")
        npl.save(pin(npl.resume(project, 3)), paths[-1])
    return files(paths, open_file)


def lesson_originals(folder):
    _own, handed_in = write_class(folder, 4)
    texts = [HOMEWORK, lesson_text(handout_of(lesson_from(HOMEWORK)))]
    texts += [course()[f"lesson-{number}"] for number in (1, 8, 10)]
    lessons = [Original("lesson.toml", text.encode(), open_file) for text in texts]
    return [*lessons, *files([handed_in / "student-1.nplay"], mark)]


def link_originals(_folder):
    return [Original("link.txt", LINK, open_link)]


def picture_originals(folder):
    pictures, labels = bars(8)
    classes = write_folder(folder / "classes", pictures, labels)
    use_picture = partial(open_and_answer_picture, classes, npl.load("digits").now.data)
    grey = Image.fromarray(pictures[0])
    colour = Image.fromarray(np.dstack(pictures[:3]))
    variants = [(grey, format, {}) for format in FORMATS if format != "ICO"]
    variants += [
        (colour, "ICO", {"sizes": [colour.size]}),
        (colour, "JPEG", {"progressive": True}),
        (colour.convert("RGBA"), "PNG", {}),
        (colour, "TIFF", {"compression": "tiff_lzw"}),
        (grey.convert("F"), "TIFF", {}),
    ]
    found = []
    for image, format, options in variants:
        image.save(out := io.BytesIO(), format, **options)
        found.append(Original(f"{format}.png", out.getvalue(), use_picture))  # its content says what it is
    return found


def idx_originals(folder):
    pictures, labels = bars(8)
    use_idx = partial(open_within, folder, folder)
    found = []
    for name, array in ("train-images-idx3-ubyte", pictures), ("train-labels-idx1-ubyte", labels):
        write_idx(folder / f"{name}.gz", array)  # the mangled copy has a shorter name, and so is the one that is read
        found.append(Original(name, idx_bytes(array), use_idx))
    for pack in PACKERS.values():
        found.append(Original("train-images.idx", pack(idx_bytes(pictures)), use_idx))
    return found


def files(paths, use):
    return [Original(path.name, path.read_bytes(), use) for path in paths]


def originals(folder):
    """A list for each kind of input. A kind that is listed twice is drawn twice as often."""
    found = []
    weights = {
        table_originals: 6,
        project_originals: 4,
        lesson_originals: 3,
        picture_originals: 3,
        idx_originals: 1,
        link_originals: 1,
    }
    for make, weight in weights.items():
        (own_folder := folder / make.__name__).mkdir()
        found += [make(own_folder)] * weight
    return found


def open_file(path):
    use(str(path))


def open_link(path):
    use(path.read_bytes().decode(errors="replace"))


def open_within(whole_set, folder, path):
    """Open a set that is sound but for this file, which joins it in one of its folders."""
    copy = Path(shutil.copy(path, folder))
    try:
        open_file(whole_set)
    finally:
        copy.unlink()


def open_and_answer_picture(classes, digits, path):
    open_within(classes, classes / "0", path)
    picture_for(path, digits)


def answer_rows(project, path):
    tasks.answers(project, read_file(path, Request(trained_on=project.now.data.table.heading)))


def use(source):
    project = open_source(source).project
    replay.rewind(project, Position(1))
    stepper.forward(project, None, "batch")
    if project.work:
        grade(project.work.lesson, project)


def mark(path):
    """Marking refuses nothing: a file that it cannot read gets a row of its own."""
    sheet = Marksheet(HOMEWORK, [mark_file(HOMEWORK, path)])
    assert "could not be marked" not in as_csv(sheet.rows())
    for each in sheet.goals:
        as_it_stood(HOMEWORK, path, each.scene.index, each.name).project.scores  # noqa: B018


def outcome(original, path):
    """One of "opened", "refused" and "problem"."""
    faulthandler.dump_traceback_later(SECONDS, exit=True)  # which ends even a loop in compiled code
    try:
        original.use(path)
    except npl.InputError:
        return "refused"
    except KeyboardInterrupt:
        raise
    except BaseException:  # a panic in a compiled reader is no Exception
        kept = shutil.copy(path, mkdtemp(prefix="neuralplay-failed-"))
        print(kept, traceback.format_exc(limit=-4), flush=True)
        return "problem"
    finally:
        faulthandler.cancel_dump_traceback_later()
    return "opened"


def main(count, seed):
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    faulthandler.enable()
    rng = random.Random(seed)
    outcomes = Counter()
    with TemporaryDirectory(prefix="neuralplay-fuzz-") as name:
        with warnings.catch_warnings(action="ignore"):
            kinds = originals(Path(name))
        warnings.simplefilter("error")
        (folder := Path(name, "input")).mkdir()
        for _case in range(count):
            original = rng.choice(rng.choice(kinds))
            path = folder / original.name
            path.write_bytes(original.pack(mangled_file(original.content, rng)))
            outcomes[outcome(original, path)] += 1
            path.unlink()
    print(f"{count} inputs, {outcomes['opened']} opened, {outcomes['problem']} problems")
    return bool(outcomes["problem"])


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), int(sys.argv[2])))
