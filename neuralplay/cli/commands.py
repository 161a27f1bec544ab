"""The `neuralplay` command: arguments in, text out."""

import json
import sys
from io import TextIOWrapper
from math import isnan
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from neuralplay.analysis.preflight import stop_reached
from neuralplay.analysis.published import beside_published
from neuralplay.api import projects, tasks
from neuralplay.cli import pictures
from neuralplay.cli.options import COLUMNS, READING, SETTINGS, GroupedHelp, dashed, settings_in, table_options_in, takes
from neuralplay.cli.terminal import progress, say
from neuralplay.course.grading import mark_file
from neuralplay.course.homework import read_teachers_copy
from neuralplay.course.marksheet import Marksheet, handed_in
from neuralplay.errors import InputError
from neuralplay.experiment.edits.options import OPTIONS, split_values, with_options
from neuralplay.experiment.project import Project
from neuralplay.experiment.state import ExperimentState
from neuralplay.formats import exports
from neuralplay.formats.exports.results import as_csv, columns_csv, for_excel, prediction_columns, rows_csv
from neuralplay.formats.files import reading, write_file
from neuralplay.formats.overwriting import check_target
from neuralplay.formats.projects import nplay
from neuralplay.formats.tables.options import TableOptions
from neuralplay.sources import is_project, is_table
from neuralplay.text.numbers import format_brief, format_percent
from neuralplay.text.translation import _, ngettext, terminal_language, use_language

SOURCE = "A data set or example (xor, circle, spiral, iris, mnist…), a .nplay project, a lesson, a table, a folder of pictures or of IDX files, or a Playground link."
VARIED_NAMES = ", ".join(name for name in OPTIONS if name != "seed")  # the runs vary the seed
Source = Annotated[str, Argument(help=SOURCE, show_default=False)]
ProjectFile = Annotated[str, Argument(help="A .nplay project.", metavar="PROJECT", show_default=False)]
Force = Annotated[bool, Option("--force", help="Replace a file that neuralplay did not write, or one of another kind.")]
CsvFile = Annotated[Path | None, Option(help="Write the CSV to this file, in the form that Excel reads rightly.")]

FigureName = Literal[
    "diagram", "output", "loss", "accuracy", "activation", "weights", "slope", "chain", "landscape", "hidden", "errors",
    "gradients",
]  # fmt: skip

app = typer.Typer(
    help="A playground for learning neural networks. With no command, `neuralplay [SOURCE]` opens the window.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "token_normalize_func": dashed},
)


@app.command(cls=GroupedHelp)
@takes(SETTINGS, READING, COLUMNS)
def train(
    source: Source,
    epochs: Annotated[
        int | None, Option(min=0, max=10**9, help="Train exactly so many more, whatever the stop rule.", metavar="N")
    ] = None,
    out: Annotated[Path | None, Option(help="Save the project to this .nplay file.")] = None,
    force: Force = False,
    as_json: Annotated[bool, Option("--json", help="Print the result as one JSON object.")] = False,
    **options: object,
) -> None:
    """Train without a window. Ctrl-C stops early, and keeps what was learned."""
    if out:
        if out.suffix.lower() != nplay.SUFFIX and not is_project(str(out)):
            raise InputError(_("The name after --out must end in .nplay."))
        check_target(out, "project", force, inputs=[source] if is_table(source) else [])
    start = with_options(_open(source, table_options_in(options)), settings_in(options))
    with progress(_("Training"), has_end=tasks.plan(start, epochs).has_end) as bar:

        def watch(share: float, now: ExperimentState) -> bool:
            return bar.show(share, _("epoch {epoch:,}").format(epoch=now.position.epoch))

        project = tasks.resume(start, epochs, watch, say)
        if out:
            nplay.save(project, out)  # here, where a second Ctrl-C cannot cut it short
    if epochs is None and project.now is not start.now:
        _tell_of_early_stop(project)
    print(json.dumps(_summary(project), ensure_ascii=False) if as_json else _in_words(project))
    if bar.interrupted:
        raise typer.Exit(130)


@app.command(cls=GroupedHelp)
@takes(READING)
def predict(
    project: ProjectFile,
    files: Annotated[
        list[Path], Argument(help="A table, whose columns are matched by name; or pictures, or a folder.")
    ],
    out: CsvFile = None,
    force: Force = False,
    **options: object,
) -> None:
    """Print a CSV with a prediction for each row of a table, or for each picture."""
    from neuralplay.formats.tables.reader import Request, read_file

    if is_table(project):
        message = _("The first argument must be a project. Make one with: neuralplay train TABLE --out FILE.nplay")
        raise InputError(message)
    if out:
        check_target(out, "results", force, inputs=[project, *files])
    opened = _open(project, TableOptions())
    table = pictures.table_among(files)
    if table is None:
        _deliver(pictures.predictions_csv(opened, files), out)
        return
    trained_on = opened.now.data.table
    rows = read_file(table, Request(table_options_in(options), trained_on.heading))
    with reading(table):
        answers, notices = tasks.answers(opened, rows)
    say(*(notice.for_command_line() for notice in rows.notices), *notices)
    columns = prediction_columns(trained_on, answers)
    _deliver(columns_csv(columns.items()), out)


@app.command()
def export(
    project: ProjectFile,
    out: Annotated[Path, Argument(help="The file to write.", show_default=False)],
    kind: Annotated[
        Literal["numpy", "torch", "onnx", "svg", "png", "pdf", "csv", "predictions"] | None,
        Option("--format", help="Default: by OUT's ending. csv is the loss history; predictions is a CSV too."),
    ] = None,
    figure: Annotated[FigureName, Option(help="What a picture shows.")] = "diagram",
    force: Force = False,
) -> None:
    """Write the network as code or ONNX, a figure, or results as CSV."""
    format = exports.checked_format(out, kind, force, inputs=[project])
    opened = _open(project, TableOptions())
    if format in exports.EXPORTS:
        exports.export(opened, out, format)
    else:
        from neuralplay.gui.app import export_figure

        export_figure(opened, figure, out, format)


@app.command(cls=GroupedHelp)
@takes(READING, COLUMNS)
def compare(
    source: Source,
    vary: Annotated[
        list[str] | None,
        Option(help=f"Such as hidden=2,3,5-5. It may be given again. Names: {VARIED_NAMES}.", metavar="NAME=V1,V2"),
    ] = None,
    runs: Annotated[int, Option(help="How many seeds to try for each variant.")] = 10,
    epochs: Annotated[int | None, Option(help="For each run. Default: suited to the data.")] = None,
    success: Annotated[
        str | None,
        Option(
            help="A loss to get down to or an accuracy to reach, such as test_loss:0.1 or train_accuracy:95%.",
            metavar="SCORE:VALUE",
        ),
    ] = None,
    same_data: Annotated[
        bool, Option("--same-data", help="Give every run the same rows. Otherwise each seed draws its own.")
    ] = False,
    out: CsvFile = None,
    force: Force = False,
    **options: object,
) -> None:
    """Train many runs at once, and print a CSV with a line for each."""
    if out:
        check_target(out, "results", force, inputs=[source])
    project = _open(source, table_options_in(options))
    settings = {}
    for each in vary or []:
        name, _equals, values = each.partition("=")
        settings[name.strip()] = split_values(values)
    if not all(settings.values()):
        raise InputError(_("Give each setting with its values, as in --vary hidden=2,3,5-5."))
    with progress(_("Training")) as bar:
        rows = projects.compare(project, settings, runs, epochs, bar.show, success=success, same_data=same_data)
        _deliver(rows_csv(rows), out)
    if bar.interrupted:
        raise typer.Exit(130)


@app.command()
def check(
    lesson: Annotated[
        str, Argument(help="A lesson's .toml file, or one of the course's, such as lesson-3.", show_default=False)
    ],
    files: Annotated[
        list[Path], Argument(help="Handed-in .nplay files, folders of them, or wildcards.", show_default=False)
    ],
    out: CsvFile = None,
    force: Force = False,
) -> None:
    """Mark handed-in projects, and print a CSV with a line for each."""
    paths = handed_in(files)
    if out:
        check_target(out, "results", force, inputs=[lesson, *paths])
    lesson_id = read_teachers_copy(lesson)
    submissions = []
    with progress(_("Marking")) as bar:
        for path in paths:
            submissions.append(mark_file(lesson_id, path))
            if not bar.show(len(submissions) / len(paths)):
                raise KeyboardInterrupt
    sheet = Marksheet(lesson_id, submissions)
    _deliver(as_csv(sheet.rows()), out)
    say(sheet.summary())
    for index, goal in enumerate(sheet.goals):
        if goal.is_marked:
            text = _("Goal {place}: met by {count} of {all}")
        else:
            text = _("Goal {place}: answered by {count} of {all}")
        say(text.format(place=goal.place, count=sheet.met_count(index), all=sheet.marked_count))


def _open(source: str, options: TableOptions) -> Project:
    project, notices = pictures.open_with_progress(source, options)
    say(*(notice.for_command_line() for notice in notices))
    return project


def _deliver(csv: str, out: Path | None) -> None:
    if out:
        write_file(out, for_excel(csv))
    else:
        print(csv, end="")


def _tell_of_early_stop(project: Project) -> None:
    if project.stop.goes_back and (reached := stop_reached(project)):
        say(reached.text)


def _summary(project: Project) -> dict[str, object]:
    now = project.now
    table = project.now.data.table
    scores = {name: None if isnan(value) else value for name, value in now.scores._asdict().items()}
    return {
        "rows": len(table.values),
        "inputs": table.columns,
        "target": ", ".join(table.target_names),
        "classes": table.classes or None,
        "layers": now.network.sizes,
        "epochs": now.position.epoch,
        **scores,
    }


def _in_words(project: Project) -> str:
    now = project.now
    scores = project.scores
    title = ngettext(
        "{title}: a {shape} network for “{target}”, after {epochs:,} epoch",
        "{title}: a {shape} network for “{target}”, after {epochs:,} epochs",
        now.position.epoch,
    ).format(
        title=now.data.title,
        shape="-".join(now.network.outline),
        target=", ".join(now.data.table.target_names),
        epochs=now.position.epoch,
    )
    lines = [title, _score_line(_("train"), len(now.data.train.rows), scores.train_loss, scores.train_accuracy)]
    if validation_rows := len(now.data.validation.rows):
        lines.append(_score_line(_("validation"), validation_rows, scores.validation_loss, scores.validation_accuracy))
    if len(now.data.test.rows):
        lines.append(_score_line(_("test"), len(now.data.test.rows), scores.test_loss, scores.test_accuracy))
    return "\n".join(lines + beside_published(project))


def _score_line(part: str, rows: int, loss: float, accuracy: float) -> str:
    if isnan(accuracy):
        return _("{part}: {rows:,} rows, loss {loss}").format(part=part, rows=rows, loss=format_brief(loss, 4))
    line = _("{part}: {rows:,} rows, loss {loss}, accuracy {accuracy}")
    return line.format(part=part, rows=rows, loss=format_brief(loss, 4), accuracy=format_percent(accuracy))


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # labels may be in any script
    use_language(terminal_language())
    commands = {command.callback.__name__ for command in app.registered_commands if command.callback}
    try:
        if arguments and (arguments[0] in commands or arguments[0].startswith("-")):
            app(arguments, prog_name="neuralplay")
        elif len(arguments) > 1:
            raise InputError(_("There is no command called “{name}”. See neuralplay --help.").format(name=arguments[0]))
        else:
            projects.show(*arguments)
    except InputError as error:
        say(str(error))
        sys.exit(2)
    except MemoryError:
        say(_("This computer has too little memory for that. Try fewer rows, a smaller network or a smaller batch."))
        sys.exit(2)
