"""How the data is generated and split, and what the network is told of it."""

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QSizePolicy, QWidget

from neuralplay.core.settings import Learning
from neuralplay.data.dataset import Dataset
from neuralplay.data.features import FEATURES, FeatureName
from neuralplay.data.settings import DataSettings
from neuralplay.experiment.edits.drawings import is_drawn_set
from neuralplay.experiment.edits.settings import set_data, set_learning
from neuralplay.experiment.edits.weights import SEED_COUNT
from neuralplay.experiment.project import Project
from neuralplay.gui.session.frame import Frame
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import MenuButton, check, tool
from neuralplay.gui.widgets.fields import Choice
from neuralplay.gui.widgets.layout import column, form, holding, row
from neuralplay.gui.widgets.panel import ControlPanel
from neuralplay.gui.widgets.slider import Slider
from neuralplay.gui.widgets.text import RIGHT, Readout, tip
from neuralplay.text.numbers import read_count
from neuralplay.text.translation import N_, _, ngettext

POINT_COUNTS = (20, 50, 100, 200, 500, 1000, 2000, 5000)
MOST_NAMED = 3  # inputs on the button. More are only counted.
TRAINING_COUNTS = (10, 20, 50, 100, 200, 500, 1000, 5000, 10_000)
VALIDATION_SHARES = (0, 10, 20, 30)

# The inputs whose symbols do not say what they are: a name for each, and an explanation.
FEATURE_WORDS: dict[FeatureName, tuple[str, str]] = {
    "radius": (N_("{symbol}, the radius"), N_("How far the point is from the centre.")),
    "angle": (N_("{symbol}, the angle"), N_("The point's direction from the centre, from −π to π.")),
}


class DataSettingsPanel(ControlPanel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.noise = Percent(session, "noise", _("Noise mixes the points up, so that no boundary is perfect."))
        self.held_out = Percent(
            session,
            "held_out",
            _("Rows kept out of training, to test how the network does on data that it has not seen."),
        )
        points = self._points_group()
        self._make_inputs()
        self.train_rows = Choice(
            _("Train on all the training rows, or only the first few, to see what less data does. Type any number."),
            {},
            chosen=lambda count: session.edit(set_data, train_rows=count),
            typed=partial(self._typed, _with_typed_train_rows),
        )
        self.validation = Choice(
            _("A share of the training rows that does not train. It shows when to stop, so the test rows need not."),
            {share: _share_text(share) for share in VALIDATION_SHARES},
            chosen=lambda share: session.edit(set_data, validation=share),
            typed=partial(self._typed, _with_typed_validation),
        )
        self.test_rows = Readout(color=theme.colors.muted)
        self.test_rows.setToolTip(tip(_("This data comes with test rows of its own, which never train.")))
        _least, most_shift = Learning.range_of("shift")
        self.shift = Choice(
            _("Training moves each picture at random by up to so many pixels, so that its place matters less."),
            {pixels: _pixels_text(pixels) for pixels in range(int(most_shift) + 1)},
            chosen=lambda pixels: session.edit(set_learning, shift=pixels),
        )
        self.scaling = check(
            _("Scale the columns"),
            _("Bring every column to about the same size. Without this, the largest numbers drown out the rest."),
            lambda on: session.edit(set_data, scaled=on),
        )
        fields = form(
            (_("Noise"), self.noise),
            (_("Held out"), self.held_out),
            (_("Points"), points),
            (_("Inputs"), self.inputs),
            (_("Train on"), self.train_rows),
            (_("Validate on"), self.validation),
            (_("Test on"), self.test_rows),
            (_("Shift by"), self.shift),
        )
        column(fields, self.scaling, parent=self)
        self.controls = {
            "noise": [self.noise],
            "held_out": [self.held_out],
            "points": [points],
            "features": [self.inputs],
            "train_rows": [self.train_rows],
            "validation": [self.validation],
            "test_rows": [self.test_rows],
            "shift": [self.shift],
            "scaling": [self.scaling],
        }

    def idle_controls(self, frame: Frame) -> set[str]:
        data = frame.data
        heading = data.table.heading
        can_split = data.is_split and not is_drawn_set(data)  # a drawing trains or tests from the start
        has_own_test_rows = heading.test_rows > 0
        has_scaled_pixels = heading.has_large_pictures and data.settings.scaled  # which nobody calls columns
        applies = {
            "noise": data.is_generated,
            "points": data.is_generated,
            "held_out": can_split and not has_own_test_rows,
            "test_rows": can_split and has_own_test_rows and "held_out" not in frame.hidden_controls,
            "shift": heading.picture > 0,
            "features": bool(data.features),
            "train_rows": can_split,
            "validation": can_split,
            "scaling": data.table.is_measured and not has_scaled_pixels,
        }
        return {name for name in applies if not applies[name]}

    def display(self, frame: Frame) -> None:
        data = frame.data
        settings = data.settings
        self.points.show_value(settings.points, f"{settings.points:,}")
        self.shift.show_value(frame.now.learning.shift)
        if not self.changed("data", data, frame.refusals):
            return
        self.noise.show_value(settings.noise)
        self.held_out.show_value(settings.held_out)
        self._show_train_rows(data)
        self.test_rows.setText(_("the official {count:,}").format(count=data.table.heading.test_rows))
        self.validation.show_value(settings.validation, _share_text(settings.validation))
        self.scaling.setChecked(settings.scaled)
        for name, action in self._features.items():
            action.setVisible(name in data.available_features)
            action.setChecked(name in data.features)
            action.setEnabled(data.features != [name])  # the last one must stay
        names = data.input_names
        if len(names) <= MOST_NAMED:
            self.inputs.setText(", ".join(names))
        else:
            self.inputs.setText(_("{count} inputs").format(count=len(names)))

    def _show_train_rows(self, data: Dataset) -> None:
        most = _most_training_rows(data)
        if self.changed("training counts", most):
            fewer = {count: _first_text(count) for count in TRAINING_COUNTS if count < most}
            self.train_rows.set_options({None: _all_text(most), **fewer})
        count = data.train_count
        self.train_rows.show_value(count if count < most else None, _first_text(count))

    def _typed(self, change: Callable[[Project, str], Project], text: str) -> None:
        self.forget("data")  # as what was typed may change nothing
        self.session.edit(change, text.strip().casefold())

    def _make_inputs(self) -> None:
        explanation = _("What the network is told about each point. A good input can replace a layer.")
        self.inputs = MenuButton("", explanation, small=True, stays_open=True)
        self.inputs.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.inputs.options.setToolTipsVisible(True)
        self._features = {}
        for name, feature in FEATURES.items():
            toggle = partial(self.session.edit, _toggled, name)
            self._features[name] = self.inputs.options.addAction(feature.label, toggle)
            self._features[name].setCheckable(True)
        for name, (text, meaning) in FEATURE_WORDS.items():
            self._features[name].setText(_(text).format(symbol=FEATURES[name].label))
            self._features[name].setToolTip(tip(_(meaning)))

    def _points_group(self) -> QWidget:
        edit = self.session.edit
        self.points = Choice(
            _("How many points there are, training and test together."),
            {count: f"{count:,}" for count in POINT_COUNTS},
            chosen=lambda count: edit(set_data, points=count),
            typed=lambda text: edit(_with_typed_points, text),
        )
        self.points.setAccessibleName(_("Points"))
        self.regenerate = tool(
            _("Regenerate"), _("Draw new points of the same shape."), partial(edit, _regenerated), "refresh", "quiet"
        )
        group = holding(row(self.points, self.regenerate, spacing=2))
        group.setToolTip(self.points.toolTip())
        return group


class Percent(QWidget):
    """A slider for one of the data's settings."""

    def __init__(self, session: Session, name: str, explanation: str) -> None:
        super().__init__()
        low, high = DataSettings.range_of(name)

        def moved(value: int, gesture: object) -> None:
            session.drag(set_data, gesture=gesture, **{name: value})

        self.slider = Slider(explanation, int(low), int(high), moved)
        self._text = Readout(align=RIGHT)
        self._text.setFixedWidth(theme.px(32))
        self.setToolTip(self.slider.toolTip())
        row(self.slider, self._text, spacing=0, parent=self)

    def setAccessibleName(self, name: str) -> None:
        self.slider.setAccessibleName(name)

    def show_value(self, value: int) -> None:
        self.slider.show_value(value)
        self._text.setText(f"{value}%")


def _most_training_rows(data: Dataset) -> int:
    """All that are set aside neither to test nor to validate."""
    test_count = len(data.split.test) + data.spent_count("test")
    validation_count = len(data.split.validation) + data.spent_count("validation")
    return len(data.table.values) - test_count - validation_count


def _all_text(count: int) -> str:
    return _("all {count:,}").format(count=count)


def _first_text(count: int) -> str:
    return _("first {count:,}").format(count=count)


def _pixels_text(count: int) -> str:
    return ngettext("{count} pixel", "{count} pixels", count).format(count=count)


def _share_text(share: int) -> str:
    return f"{share}%" if share else _("none")


def _with_typed_train_rows(project: Project, text: str) -> Project:
    """What is typed may have the list's own words, as "all" and "first 30" do."""
    most = _most_training_rows(project.now.data)
    if text in _all_text(most).casefold().split():
        return set_data(project, train_rows=None)
    without_first_word = re.sub(r"^[^\W\d]+\s+", "", text)
    count = read_count(without_first_word)
    return set_data(project, train_rows=count if count < most else None)


def _with_typed_validation(project: Project, text: str) -> Project:
    share = 0 if text == _share_text(0).casefold() else read_count(text.removesuffix("%"))
    return set_data(project, validation=share)


def _with_typed_points(project: Project, text: str) -> Project:
    return set_data(project, points=read_count(text))


def _regenerated(project: Project) -> Project:
    next_seed = (project.now.data.settings.seed + 1) % SEED_COUNT
    return set_data(project, seed=next_seed)


def _toggled(project: Project, name: FeatureName) -> Project:
    data = project.now.data
    chosen = {*data.settings.features, *data.features}
    if name in chosen:
        chosen.remove(name)
    else:
        chosen.add(name)
    return set_data(project, features=[feature for feature in FEATURES if feature in chosen])
