"""The editor's page for a step: its words, its experiment, and what of the window it shows."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import structs
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from neuralplay.course.capture import untrained
from neuralplay.course.lessons import GROUPS, OPTIONAL, Step, shown_as
from neuralplay.course.scenes import Scene
from neuralplay.experiment.project import MAX_PANELS
from neuralplay.gui.widgets.buttons import MenuButton, check, push
from neuralplay.gui.widgets.layout import column, form, holding, row
from neuralplay.gui.widgets.text import label, tip
from neuralplay.gui.widgets.text_box import TextBox
from neuralplay.text.names import listed
from neuralplay.text.translation import N_, _

NAMED_CONTROLS = {
    N_("Training and stepping"): {*GROUPS["training"], "step_size", "new_weights"},
    N_("Layers and neurons"): {"layers", "neurons"},
    N_("Activations"): {"activation", "overlay"},
    N_("Learning settings"): {
        "loss", "optimizer", "rate", "batch", "penalty", "strength", "stop", "more", "beta", "schedule", "sigma", "patience",
    },
    N_("The choice of data"): set(GROUPS["data"]) - {"features"},
    N_("The choice of inputs"): {"features"},
    N_("Compare and pins"): set(GROUPS["compare"]),
}  # fmt: skip
CONTROL_SETS = NAMED_CONTROLS | {N_("Other views and tools"): OPTIONAL.difference(*NAMED_CONTROLS.values())}


class StepForm(QWidget):
    """`value` is the step as the form has it. `changed` gets each new one, and the name of the part that changed."""

    def __init__(
        self,
        scene: Scene,
        panel_titles: dict[str, str],
        changed: Callable[[Step, str], object],
        retake: Callable[[], object],
    ) -> None:
        super().__init__()
        self.value = step = scene.step
        self._panel_titles = panel_titles
        self._changed = changed

        self.title = QLineEdit(step.title)
        self.title.setToolTip(tip(_("The step's heading.")))
        self.title.textEdited.connect(partial(self._set, "title"))
        explanation = _(r"A blank line starts a paragraph, **stars** make bold, and \( and \) go around LaTeX.")
        self.words = TextBox(explanation, partial(self._set, "text"), lines=6, text=step.text)
        self.words.setPlaceholderText(explanation)
        self.words.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

        self.summary = label(_summary(scene), wraps=True)
        explanation = _("Begin this step with the experiment and the view that the playground has now.")
        self.retake = push(_("Take the playground's"), explanation, retake)
        explanation = _("Begin with the same set-up, but before any training.")
        self.untrain = push(_("Begin untrained"), explanation, lambda: changed(untrained(self.value), "experiment"))
        has_own_weights = step.setup is not None and step.setup.network.neurons is not None
        if not (step.start.trains or has_own_weights):
            self.untrain.hide()
        experiment = row(self.summary, self.untrain, self.retake)
        experiment.setStretch(0, 1)

        self.panels = self._panels_button()
        self.controls = self._controls_button()
        explanation = _("If the student has trained in the step before, this step goes on with that network.")
        self.keep = check(_("Go on with the student's own network"), explanation, partial(self._set, "keep"), step.keep)
        self.keep.setEnabled(scene.index > 0 or step.keep)
        fields = form(
            (_("Heading"), self.title),
            (_("Text"), self.words),
            (_("Experiment"), holding(experiment)),
            (_("Panels"), self.panels),
            (_("Controls"), self.controls),
            ("", self.keep),
            spacing=10,
        )
        column(fields, parent=self)
        self.setFocusProxy(self.title)
        self._show_choices()

    def _panels_button(self) -> MenuButton:
        button = MenuButton("", _("Tick up to four panels, to show those alone."), small=True, stays_open=True)
        for name, title in self._panel_titles.items():
            action = button.options.addAction(title)
            action.setCheckable(True)
            action.triggered.connect(partial(self._tick_panel, name))
        return button

    def _controls_button(self) -> MenuButton:
        button = MenuButton("", _("The controls that this step shows."), small=True, stays_open=True)
        for title, names in CONTROL_SETS.items():
            action = button.options.addAction(_(title))
            action.setCheckable(True)
            action.triggered.connect(partial(self._tick_controls, names))
        return button

    def _tick_panel(self, name: str, _checked: bool = False) -> None:
        panels = self.value.panels
        if name in panels:
            self._set("panels", tuple(each for each in panels if each != name))
        else:
            self._set("panels", (*panels, name))

    def _tick_controls(self, names: set[str], _checked: bool = False) -> None:
        """A set of controls counts as ticked if any of them is shown."""
        shown = self.value.shown_controls
        if shown & names:
            self._set("show", shown_as(shown - names))
        else:
            self._set("show", shown_as(shown | names))

    def _set(self, part: str, value: Any) -> None:
        self.value = structs.replace(self.value, **{part: value})
        self._show_choices()
        self._changed(self.value, part)

    def _show_choices(self) -> None:
        panels = self.value.panels
        for name, action in zip(self._panel_titles, self.panels.options.actions(), strict=True):
            action.setChecked(name in panels)
            action.setEnabled(name in panels or len(panels) < MAX_PANELS)
        self.panels.setText(listed([self._panel_titles[name] for name in panels]) or _("The whole window"))

        shown = self.value.shown_controls
        for names, action in zip(CONTROL_SETS.values(), self.controls.options.actions(), strict=True):
            action.setChecked(bool(shown & names))
        titles = [_(title) for title, names in CONTROL_SETS.items() if shown & names]
        if shown >= OPTIONAL:
            self.controls.setText(_("All of them"))
        else:
            self.controls.setText(listed(titles, 2) or _("Only the weights"))


def _summary(scene: Scene) -> str:
    project = scene.blank
    text = f"{project.now.data.title}, {'–'.join(project.network.outline)}"
    if epochs := scene.step.start.train:
        return _("{experiment}, at epoch {epoch:,}").format(experiment=text, epoch=epochs)
    if scene.setup.network.neurons:
        return _("{experiment}, with its own weights").format(experiment=text)
    return _("{experiment}, untrained").format(experiment=text)
