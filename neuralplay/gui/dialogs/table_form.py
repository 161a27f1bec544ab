"""The controls of the import dialog. They show a reading, and turn each change into an option that overrules it."""

from collections.abc import Callable
from math import isqrt

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from neuralplay.formats.tables.columns import Sheet
from neuralplay.formats.tables.guesses import Reading
from neuralplay.formats.tables.options import TableOptions
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import check
from neuralplay.gui.widgets.fields import Choice
from neuralplay.gui.widgets.layout import column, form, set_shown
from neuralplay.gui.widgets.text import tip
from neuralplay.text.translation import _

INPUT, TARGET = 1, 2  # the columns of the list that hold ticks
ENCODINGS = ["utf-8", "utf-16", "cp949", "cp1252", "cp1251", "shift_jis", "gb18030"]


class ReadingForm(QWidget):
    """A change to how the file is read goes to `read_again`, and one to what its columns are for to `decide_again`."""

    def __init__(
        self, read_again: Callable[[TableOptions], None], decide_again: Callable[[TableOptions], None]
    ) -> None:
        super().__init__()
        self._read_again = read_again
        self._decide_again = decide_again
        self._options = TableOptions()
        self._names: list[str] = []  # of the columns
        self._targets: list[str] = []

        self._make_file_controls()
        self._make_column_controls()
        self.roles = self._roles_list()
        fields = form(
            (_("Sheet"), self.sheet),
            (_("Encoding"), self.encoding),
            (_("Target"), self.target),
            (_("Learn it as"), self.kind),
        )
        column(fields, self.has_names, self.pixels, self.roles, parent=self)
        set_shown(self.sheet, False)
        self.pixels.hide()

    def _make_file_controls(self) -> None:
        self.sheet = Choice(_("The sheet, or the file in the zip, to read."), {}, self._set_sheet)
        self.encoding = Choice(
            _("How the file's bytes stand for letters. Change it if the names look wrong."),
            {name: name for name in ENCODINGS},
            chosen=self._set_encoding,
            typed=self._set_encoding,
        )
        self.has_names = check(
            _("The first row has names"), _("Untick this if the first row is data like the others."), self._set_header
        )

    def _make_column_controls(self) -> None:
        self.target = Choice(_("The column that the network learns to predict."), {}, self._set_target)
        self.kind = Choice(
            _("Classes are names to choose among. Regression predicts an amount."),
            {True: _("Classes"), False: _("Regression")},
            lambda classes: self._change(classes=classes),
        )
        self.pixels = check(
            _("The inputs are pixels"),
            _("Pixels make a square picture, and share one scale."),
            lambda pixels: self._change(pixels=pixels),
        )

    def _roles_list(self) -> QTreeWidget:
        roles = QTreeWidget()
        roles.setRootIsDecorated(False)
        roles.setUniformRowHeights(True)
        roles.setHeaderLabels([_("Column"), _("Input"), _("Target")])
        roles.setAccessibleName(_("What each column is for"))
        roles.setToolTip(tip(_("A column with no tick is left out. Several targets must all be amounts.")))
        roles.setSelectionBehavior(QTreeWidget.SelectionBehavior.SelectItems)
        roles.itemChanged.connect(self._set_role)
        header = roles.header()
        header.setStretchLastSection(False)
        header.setDefaultSectionSize(theme.px(56))
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        return roles

    def wait_for_sheet(self) -> None:
        """Only what decides how the file is read stays live, so that a refusal can be mended."""
        self._enable_choices(False)

    def show_sheet(self, sheet: Sheet) -> None:
        raw = sheet.raw
        self._names = [each.name for each in sheet.columns]
        self.sheet.set_options({name: name for name in raw.sheets})
        self.sheet.show_value(raw.sheet)
        set_shown(self.sheet, len(raw.sheets) > 1)
        self.encoding.show_value(raw.encoding, raw.encoding)
        set_shown(self.encoding, bool(raw.encoding))
        self.has_names.setChecked(raw.has_names)
        self.target.set_options({name: name for name in self._names})
        self.roles.clear()
        self.roles.addTopLevelItems([QTreeWidgetItem([name]) for name in self._names])
        self._enable_choices(True)

    def show_reading(self, reading: Reading) -> None:
        self._targets = [self._names[place] for place in reading.places("target")]
        self.target.show_value(self._targets[0])
        self.kind.show_value(reading.classes)
        inputs = len(reading.places("input"))
        self.pixels.setChecked(reading.pixels)
        could_be_a_picture = inputs > 4 and isqrt(inputs) ** 2 == inputs
        self.pixels.setVisible(reading.pixels or could_be_a_picture)
        with QSignalBlocker(self.roles):
            for place, role in enumerate(reading.roles):
                if item := self.roles.topLevelItem(place):
                    item.setCheckState(INPUT, _state(role == "input"))
                    item.setCheckState(TARGET, _state(role == "target"))

    def _enable_choices(self, enabled: bool) -> None:
        for control in self.target, self.kind, self.pixels, self.roles:
            control.setEnabled(enabled)

    def _set_sheet(self, name: str) -> None:
        self._read_with(TableOptions(sheet=name))

    def _set_encoding(self, name: str) -> None:
        self._read_with(TableOptions(self._options.sheet, name.strip(), self._options.header))

    def _set_header(self, has_names: bool) -> None:
        self._read_with(TableOptions(self._options.sheet, self._options.encoding, has_names))

    def _read_with(self, options: TableOptions) -> None:
        """The columns may then have other names, so what was chosen about them is dropped."""
        self._options = options
        self._read_again(options)

    def _set_target(self, name: str) -> None:
        self._assign(name, "target", other_targets=[])

    def _set_role(self, item: QTreeWidgetItem, tick: int) -> None:
        name = self._names[self.roles.indexOfTopLevelItem(item)]
        if item.checkState(tick) != Qt.CheckState.Checked:
            option = "ignore"
        elif tick == INPUT:
            option = "use"
        else:
            option = "target"
        self._assign(name, option, [target for target in self._targets if target != name])

    def _assign(self, name: str, option: str, other_targets: list[str]) -> None:
        """Move a column to one of the options that list columns."""
        lists = {
            "target": other_targets,
            "ignore": [each for each in self._options.ignore if each != name],
            "use": [each for each in self._options.use if each != name],
        }
        lists[option].append(name)
        has_same_targets = lists["target"] == self._targets
        classes = self._options.classes if has_same_targets else None  # None leaves it to be guessed
        self._change(classes=classes, pixels=None, **lists)

    def _change(self, **changes: object) -> None:
        self._options = self._options.but(**changes)
        self._decide_again(self._options)


def _state(is_ticked: bool) -> Qt.CheckState:
    return Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked
