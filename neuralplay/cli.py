"""The `neuralplay` command: arguments in, text out."""

import json
import os
import sys
from io import TextIOWrapper
from math import isnan
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from neuralplay import api
from neuralplay.course.lessons import read_lesson
from neuralplay.course.marking import mark_files
from neuralplay.edits.options import OPTIONS, split_values, with_options
from neuralplay.formats import exports, nplay
from neuralplay.formats.exports.results import as_csv, prediction_columns, rows_csv
from neuralplay.formats.files import reading
from neuralplay.formats.overwriting import check_target
from neuralplay.project import Project
from neuralplay.sources import is_project, is_table, open_source
from neuralplay.terminal import progress, say
from neuralplay.text import InputError, _, brief, percent, text_key, use_language

SOURCE = "A data set or example (xor, circle, spiral, iris, digits…), a .nplay project, a lesson, a table, or a Playground link."
Source = Annotated[str, Argument(help=SOURCE, show_default=False)]
Target = Annotated[list[str] | None, Option(help="A table's column to learn, by name or number. Default: guessed.")]
ProjectFile = Annotated[str, Argument(help="A .nplay project.", metavar="PROJECT", show_default=False)]
Force = Annotated[bool, Option("--force", help="Replace a file that neuralplay did not write, or one of another kind.")]

app = typer.Typer(
    help="A playground for learning neural networks. With no command, `neuralplay [SOURCE]` opens the window.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.command()
def train(
    source: Source,
    target: Target = None,
    classes: Annotated[
        bool | None,
        Option("--classes/--regression", help="What a table's target is. Default: guessed.", show_default=False),
    ] = None,
    hidden: Annotated[str | None, Option(help="Hidden layers, such as 8-8, or 0 for none.")] = None,
    activation: Annotated[
        str | None, Option(help="Of the hidden layers: sigmoid, tanh, relu, leaky_relu, elu…")
    ] = None,
    optimizer: Annotated[str | None, Option(help="sgd, momentum or adam.")] = None,
    rate: Annotated[str | None, Option(help="The learning rate.", metavar="NUMBER")] = None,
    batch: Annotated[str | None, Option(help="Rows for each update, or 'all'.", metavar="N")] = None,
    epochs: Annotated[
        int | None, Option(min=0, max=10**9, help="How many more to train. Default: suited to the data.")
    ] = None,
    seed: Annotated[int | None, Option(help="For the data and the weights. Another seed starts again.")] = None,
    out: Annotated[Path | None, Option(help="Save the project to this .nplay file.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the result as one JSON object.")] = False,
    force: Force = False,
) -> None:
    """Train without a window. Ctrl-C stops early, and keeps what was learned."""
    if out:
        if out.suffix.lower() != nplay.SUFFIX:
            raise InputError(_("The name after --out must end in .nplay."))
        check_target(out, "project", force, inputs=[] if is_project(source) else [source])
    project, notices = open_source(source, _only(target), classes)
    say(*notices)
    options = {
        "hidden": hidden,
        "activation": activation,
        "optimizer": optimizer,
        "rate": rate,
        "batch": batch,
        "seed": seed,
    }
    project = with_options(project, options)
    with progress(_("Training")) as bar:
        project = api.resume(
            project,
            epochs,
            lambda share, now: bar.show(share, _("epoch {epoch:,}").format(epoch=now.position.epoch)),
            say,
        )
        if out:
            nplay.save(project, out)  # here, where a second Ctrl-C cannot cut it short
    print(json.dumps(_summary(project), ensure_ascii=False) if as_json else _in_words(project))
    if bar.interrupted:
        raise typer.Exit(130)


@app.command()
def predict(
    project: ProjectFile,
    table: Annotated[Path, Argument(help="Rows to answer. Columns are matched by name.", show_default=False)],
) -> None:
    """Print a CSV with a prediction for each row of a table."""
    from neuralplay.formats.tables.matching import matched
    from neuralplay.formats.tables.reader import read_file

    if is_table(project):
        raise InputError(
            _("The first argument must be a project. Make one with: neuralplay train TABLE --out FILE.nplay")
        )
    now = open_source(project).project.now
    if not any(now.position):
        say(_("This network has not been trained."))
    sheet = read_file(table, known={text_key(name) for name in now.data.table.columns})
    with reading(table):
        values, notices = matched(sheet, now.data.table)
    say(*notices)
    columns = prediction_columns(now.data.table, now.answers(values))
    print(as_csv([columns, *zip(*columns.values(), strict=True)]), end="")


@app.command()
def export(
    project: ProjectFile,
    out: Annotated[Path, Argument(help="The file to write.", show_default=False)],
    kind: Annotated[
        Literal["numpy", "torch", "onnx", "svg", "png", "pdf", "csv", "predictions"] | None,
        Option("--format", help="Default: by OUT's ending. csv is the loss history; predictions is a CSV too."),
    ] = None,
    figure: Annotated[
        Literal["diagram", "output", "loss", "activation", "weights", "landscape", "hidden", "errors", "gradients"],
        Option(help="What a picture shows."),
    ] = "diagram",
    force: Force = False,
) -> None:
    """Write the network as code or ONNX, a figure, or results as CSV."""
    kind_of_export = exports.checked_format(out, kind, force, inputs=[project])
    opened, notices = open_source(project)
    say(*notices)
    if kind_of_export in exports.EXPORTS:
        exports.export(opened, out, kind_of_export)
    else:
        from neuralplay.gui.app import export_figure

        export_figure(opened, figure, out, kind_of_export)


@app.command()
def compare(
    source: Source,
    vary: Annotated[
        list[str] | None,
        Option(
            help=f"Such as hidden=2,3,5-5. It may be given again. Names: {', '.join(list(OPTIONS)[:-1])}.",
            metavar="NAME=V1,V2",
        ),
    ] = None,
    runs: Annotated[int, Option(help="How many seeds to try for each variant.")] = 10,
    epochs: Annotated[int | None, Option(help="For each run. Default: suited to the data.")] = None,
    target: Target = None,
) -> None:
    """Train many runs at once, and print a CSV with a line for each."""
    project, notices = open_source(source, _only(target))
    say(*notices)
    settings = {
        name.strip(): split_values(values) for name, _equals, values in (each.partition("=") for each in vary or [])
    }
    if not all(settings.values()):
        raise InputError(_("Give each setting with its values, as in --vary hidden=2,3,5-5."))
    with progress(_("Training")) as bar:
        rows = api.compare(project, settings, runs, epochs, bar.show)
    print(rows_csv(rows), end="")
    if bar.interrupted:
        raise typer.Exit(130)


@app.command()
def check(
    lesson: Annotated[
        str, Argument(help="A lesson's .toml file, or one of the course's, such as lesson-3.", show_default=False)
    ],
    files: Annotated[list[Path], Argument(help="Handed-in .nplay files, or folders of them.", show_default=False)],
) -> None:
    """Mark handed-in projects, and print a CSV with a line for each."""
    for row in mark_files(read_lesson(lesson), files):
        print(as_csv([row]), end="", flush=True)


def _only(targets: list[str] | None) -> str | None:
    if targets and len(targets) > 1:
        raise InputError(_("A table file has one target. For several, type the rows in the window."))
    return targets[0] if targets else None


def _summary(project: Project) -> dict[str, object]:
    now, table = project.now, project.now.data.table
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
    now, table = project.now, project.now.data.table
    text = _("{title}: a {shape} network for “{target}”, after {epochs:,} epochs")
    lines = [
        text.format(
            title=now.data.title,
            shape="-".join(map(str, now.network.sizes)),
            target=", ".join(table.target_names),
            epochs=now.position.epoch,
        )
    ]
    for name, rows, loss, accuracy in zip(
        (_("train"), _("test")), now.data.split, now.scores[:2], now.scores[2:], strict=True
    ):
        if len(rows):
            line = (
                _("{part}: {rows:,} rows, loss {loss}")
                if isnan(accuracy)
                else _("{part}: {rows:,} rows, loss {loss}, accuracy {accuracy}")
            )
            lines.append(
                line.format(
                    part=name, rows=len(rows), loss=brief(loss, 4), accuracy=isnan(accuracy) or percent(accuracy)
                )
            )
    return "\n".join(lines)


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # labels may be in any script
    use_language(next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), "")[:2])
    commands = {command.callback.__name__ for command in app.registered_commands if command.callback}
    try:
        if arguments and (arguments[0] in commands or arguments[0].startswith("-")):
            app(arguments, prog_name="neuralplay")
        elif len(arguments) > 1:
            raise InputError(_("There is no command called “{name}”. See neuralplay --help.").format(name=arguments[0]))
        else:
            api.show(*arguments)
    except InputError as error:
        say(str(error))
        sys.exit(2)
    except MemoryError:
        say(_("This computer has too little memory for that. Try fewer rows, a smaller network or a smaller batch."))
        sys.exit(2)
