import bz2
import io
import unicodedata
import warnings
from zipfile import ZipFile

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_equal

from neuralplay import InputError
from neuralplay.experiment.table_defaults import table_project
from neuralplay.formats.tables import containers, reader
from neuralplay.formats.tables.building import build
from neuralplay.formats.tables.columns import interpret
from neuralplay.formats.tables.guesses import decide
from neuralplay.formats.tables.options import TableOptions
from neuralplay.sources import open_source
from tests.formats.samples import write

ROWS = [["길이", "weight", "colour", "kind"]] + [
    [
        f"{index % 7 + 0.25}",
        f"{1200 + 37 * index}",
        ["red", "dark green", "blue"][index % 3],
        ["café", "tea"][index % 2],
    ]
    for index in range(30)
]


def text(separator=",", rows=ROWS, end="\n"):
    return "".join(separator.join(row) + end for row in rows)


def changed(change):
    return ROWS[:1] + [change(index, list(row)) for index, row in enumerate(ROWS[1:])]


def read(content, **options):
    options = TableOptions(**options)
    content = content.encode() if isinstance(content, str) else content
    sheet = interpret(reader.read_bytes(content, "t.csv", reader.Request(options)))
    table, notices = build(sheet, decide(sheet, options))
    return table, [notice.for_command_line() for notice in notices]


def workbook(rows, corner=(3, 2)):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = "Survey"
    for down, row in enumerate(rows):
        for across, cell in enumerate(row):
            book.active.cell(corner[0] + down, corner[1] + across, float(cell) if cell[0].isdigit() else cell)
    book.save(content)
    return content.getvalue()


def zipped(name, content):
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        archive.writestr(name, content)
    return packed.getvalue()


OF_THE_FILE = {"file_columns": (), "decimal_separator": ""}
FORMS = {
    "tabs": text("\t"),
    "windows": text(end="\r\n").encode("utf-8-sig"),
    "old mac": text(end="\r"),
    "unicode text": text("\t").encode("utf-16"),
    "decomposed": unicodedata.normalize("NFD", text()),
    "decimal commas": "sep=;\n" + text(";").replace(".", ","),
    "grouped, european": text(
        ";", changed(lambda i, r: [r[0].replace(".", ","), f"{int(r[1]):,}".replace(",", "."), *r[2:]])
    ),
    "grouped, quoted": text(",", changed(lambda i, r: [r[0], f'"{int(r[1]):,}"', *r[2:]])),
    "spaces": text("   ", changed(lambda i, r: [*r[:2], f'"{r[2]}"', r[3]])),
    "title rows": "Survey of 2026,,,\nSource: us\n\n" + text(),
    "units row": text(rows=[ROWS[0], ["cm", "g", "", ""], *ROWS[1:]]),
    "empty rows": text(rows=[*ROWS[:9], [""] * 4, [], *ROWS[9:], [""] * 4]),
    "empty column": text(rows=[[*row, ""] for row in ROWS]),
    "names again": text(rows=[*ROWS[:9], ROWS[0], *ROWS[9:]]),
    "foot": text() + "Total,97.5,,\nCollected in spring\n",
    "case and spaces": text(", ", changed(lambda i, r: [f"{c.upper()} " for c in r] if i % 5 == 4 else r)),
    "row numbers": text(rows=[[str(i or ""), *row] for i, row in enumerate(ROWS)]),
    "r row names": text(rows=[ROWS[0], *([f'"{i + 1}"', *row] for i, row in enumerate(ROWS[1:]))]),
    "ids and notes": text(
        rows=[[str(i * 31 % 97) if i else "PlantId", *row[:2], f"note {i}", *row[2:]] for i, row in enumerate(ROWS)]
    ),
    "units": text(",", changed(lambda i, r: [f"{r[0]} cm", f"{r[1]}g", *r[2:]])),
    "student numbers": text(rows=[[str(20260000 + 977 * i) if i else "Matrikel", *row] for i, row in enumerate(ROWS)]),
    "xlsx": workbook(ROWS),
    "bzip2 at its quickest": bz2.compress(text().encode(), compresslevel=1),
    "a zip of the present folder": zipped("./plants.csv", text()),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_files_table(form):
    (table, _), (clean, _) = read(FORMS[form]), read(text())
    assert clean.heading.categories == {2: ("blue", "dark green", "red")}
    assert table.heading.but(units={}, **OF_THE_FILE) == clean.heading.but(**OF_THE_FILE)
    assert_equal([table.values, table.targets], [clean.values, clean.targets])


@pytest.mark.parametrize(
    ("encoding", "names"), [("cp949", "평균기온,최대풍속"), ("cp1252", "Größe,Qualité"), ("utf-8", "Fië Lälö,Suçtâbö")]
)
def test_encodings(encoding, names):
    table, _ = read(f"{names}\n1.5,2\n2.5,3\n7,4.5\n".encode(encoding))
    assert [*table.columns, *table.target_names] == names.split(",")


@pytest.mark.parametrize(
    "content",
    [
        "size,kind\n1,a\u2028b\n2,c\n3,c,,\n4,c\n",  # its surplus cells have the lines split a second time
        "@attribute size real\n@attribute kind string\n@data\n1,'a\u2028b'\n2,c\n3,c\n4,c\n",
    ],
    ids=["csv", "arff"],
)
def test_a_unicode_line_separator_in_a_cell_ends_no_row(content):
    table, _ = read(content)
    assert table.classes == ("a b", "c")
    assert table.values[:, 0].tolist() == [1, 2, 3, 4]


def test_a_first_row_of_data_is_kept_even_with_text_in_it():
    table, _ = read(text(rows=ROWS[1:]))
    assert (len(table.values), table.target_names, table.classes) == (30, ("column 4",), ("café", "tea"))


def test_guesses_at_the_edges_of_a_table():
    rows = [[f"{index}.5", str(index % 7), ["no", "yes"][index % 2]] for index in range(20)]
    assert len(read(text(rows=[["a", "b", "c"], ["absent", "absent", "no"], *rows]))[0].values) == 21
    assert len(read(text(rows=[["0", "1", "2"], *([a, b, b] for a, b, _c in rows)]))[0].values) == 20
    assert len(read(text(rows=[["2019", "2020", "class"], *rows]))[0].values) == 20
    assert (
        read(text(rows=[["ticked", "ratio"], *(['"1,2"', f"1.{100 + i}"] for i in range(20))]))[0].targets.max()
        == 1.119
    )
    remarked = [["hours", "score", "comment"], *([a, b, "late" * (c == "no")] for a, b, c in rows)]
    assert read(text(rows=remarked))[0].target_names == ("score",)


def test_orange_may_declare_its_columns_in_their_names():
    table, _notices = read("mS#name\tcD#kind\tC#len\ti#junk\nAl\ta\t1.5\t3.1\nBo\tb\t2.5\t1.2\nCy\ta\t0.5\t2.2\n")
    assert (table.columns, table.target_names) == (("len",), ("kind",))


def test_the_only_text_column_leads_a_file_without_names_but_not_before_a_count():
    scale = "".join(f"{'BLR'[i % 3]},{i % 5},{i % 4},{i // 20}\n" for i in range(100))
    shells = "".join(f"{'MFI'[i % 3]},0.{i + 100},0.{i + 300},{i % 25}\n" for i in range(400))
    assert (read(scale)[0].target_names, read(shells)[0].target_names) == (("column 1",), ("column 4",))


def test_a_few_cells_in_another_unit_count_as_missing():
    table, notices = read("use,y\n" + "".join(f"{i}.5 {'km/kg' if i == 7 else 'kmpl'},{i}\n" for i in range(40)))
    assert (table.heading.units, np.isnan(table.values).sum()) == ({0: "kmpl"}, 1)
    assert "row 8 has “7.5 km/kg”" in " ".join(notices)


def test_accountants_minus_signs():
    table, _notices = read("a,b\n(1.5),1\n2.5-,2\n3.5,4\n")
    assert table.values[:, 0].tolist() == [-1.5, -2.5, 3.5]


def test_the_user_is_told_of_each_change():
    rows = [[str(i or "id"), *row] for i, row in enumerate(ROWS)]
    rows[2][1], rows[3][4], rows[5][2] = "?", "", "heavy"
    table, notices = read(text(rows=rows))
    assert len(table.values) == 29
    for part in (
        "“id” is left out",
        "1 row has no target",
        "(one-hot): colour",
        "길이 (1), weight (1)",
        "row 5 has “heavy”",
    ):
        assert part in " ".join(notices)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no rows"),
        ("a,b\n", "no rows"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a table"),
        (text() + "1,5,2,red,tea\n", "Line 32 has more"),
        (text() + '1,2,"red,tea\n', "never closed"),
        ("a b c\n1 2 3\n4 6\n7 8 9\n1 1 1\n", "Row 2 has too few"),
        ("a;b\n1,234;1\n2,500;0\n3,750;1\n", "“1,234” could have"),
        ("km;preis\n950;12.500\n1.200;9.800\n", "“1.200” could have"),
        ("a;b\n1,5;1\n2.5;0\n3,5;1\n", "both “2.5” and “1,5”"),
        ("a,b\n1,1\n1,1\n", "does not vary"),
        ("area,price\n120,250,000\n80,180,500\n95,210,000\n", "2 names, but its rows have 3"),
        ("a,y\n" + "".join(f"{i}.5 {'cm' if i % 2 else 'm'},{i}\n" for i in range(20)), "several units"),
        (workbook([["1"]], corner=(1_000_000, 16_000)), "limit"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_refusals_name_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_file_past_the_limit_is_not_read(tmp_path):
    with (path := tmp_path / "big.csv").open("wb") as file:
        file.truncate(containers.MAX_BYTES + 1)
    with pytest.raises(InputError, match="256 MB"):
        reader.read_file(path, reader.Request())


def test_preparation_sees_only_training_rows_and_the_split_is_stratified():
    rows = [["x", "label"]] + [
        [str(index**2) if index % 9 else "", "rare" if index < 10 else "usual"] for index in range(100)
    ]
    data = table_project(read(text(rows=rows))[0]).now.data
    assert np.bincount(data.table.targets[data.test.rows, 0].astype(int)).tolist() == [2, 18]
    known = data.table.values[data.train.rows, 0]
    assert data.preparation.fill[0] == pytest.approx(np.nanmean(known))
    assert data.preparation.scale[0] == pytest.approx(np.nanstd(known))
    assert np.isfinite(data.test.X).all()


def test_a_number_too_large_for_a_float_among_words_counts_as_missing(tmp_path):
    cells = ["1e999", "broken", *range(40)]
    path = write(tmp_path / "t.csv", [["size", "label"], *([cell, "pq"[row % 2]] for row, cell in enumerate(cells))])
    with warnings.catch_warnings(action="error"):
        table = open_source(str(path)).project.now.data.table
    assert np.isnan(table.values[:, 0]).tolist() == [True, True] + [False] * 40


@pytest.mark.parametrize(("last", "dtype"), [(7, np.uint8), (7.5, float), (300, float)])
def test_pixels_stay_bytes_if_all_of_them_fit(tmp_path, last, dtype):
    pixels = np.random.default_rng(0).integers(256, size=(30, 64)).tolist()
    pixels[-1][-1] = last
    header = ["label", *(f"pixel{index}" for index in range(64))]
    path = write(tmp_path / "t.csv", [header, *([row % 3, *cells] for row, cells in enumerate(pixels))])
    values = open_source(str(path), TableOptions(pixels=True)).project.now.data.table.values
    assert values.dtype == dtype
    assert values.tolist() == pixels
