import re

from PySide6.QtCore import QPointF, Qt, QUrl
from PySide6.QtGui import QTextDocument

import neuralplay as npl
from neuralplay.errors import InputError
from neuralplay.experiment.state import Node
from neuralplay.gui.widgets.formula import formula_svg


def names(ui):
    return [row.name.text() for row in ui.neuron.rows if row.isVisible()]


def test_weights_have_names_of_their_own_that_fit(launch):
    assert names(launch("and")) == ["w₁", "w₂", "bias b"]
    ui = launch(npl.load("xor", hidden=[2, 3]))
    ui.session.set_view(selected=Node(1, 2))
    ui.settle()
    assert names(ui) == ["w⁽²⁾₃,₁", "w⁽²⁾₃,₂", "bias b⁽²⁾₃"]
    for row in ui.neuron.rows[:3]:
        assert row.name.fontMetrics().horizontalAdvance(row.name.text()) <= row.name.width()


def test_touching_a_slider_or_a_box_selects_its_weight(launch):
    ui = launch("and")
    first, second, bias = ui.neuron.rows
    ui.click(second.box)
    assert ui.session.view.source == 1
    ui.click(bias.slider, QPointF(bias.slider.x_of(bias.slider.value()), 8))
    assert ui.session.view.weight.is_bias(ui.now.network)
    assert bias.name.font().bold()
    first.slider.setFocus(Qt.FocusReason.TabFocusReason)
    assert ui.session.view.source == 0


def test_adams_formulas_are_typeset_once_with_their_hats(launch):
    ui = launch(npl.load("and", optimizer="adam"))
    ui.session.set_pacing(unit="batch")
    ui.session.step()
    ui.settle()
    working = ui.neuron.working
    assert "\u0302" not in working.toPlainText()  # the combining hat, which fonts misplace
    addresses = re.findall(r'<img src="(.*?)"', working.toHtml())
    assert len(addresses) == 5
    for address in addresses:
        picture = working.document().resource(QTextDocument.ResourceType.ImageResource, QUrl(address))
        assert any(picture.pixelColor(x, picture.height() // 2).alpha() for x in range(picture.width()))
    before = formula_svg.cache_info()
    ui.session.step()
    ui.settle()
    assert formula_svg.cache_info() == before
    assert "n = 2" in working.toPlainText()


def test_it_grows_into_a_large_room(launch):
    ui = launch("and")
    usual = ui.neuron.working.font().pixelSize()
    ui.neuron.setFixedSize(1300, 640)
    ui.settle()
    assert ui.neuron.working.font().pixelSize() == 2 * usual
    assert ui.neuron.rows[0].box.font().pixelSize() == 2 * usual


def test_the_updates_table_shrinks_to_fit_and_never_breaks_a_number(launch):
    ui = launch(npl.load("xor", hidden=2, optimizer="adam", penalty="l2", batch=1))
    ui.session.set_pacing(unit="batch")
    ui.session.step()
    ui.settle()
    assert ui.neuron.working.horizontalScrollBar().maximum() == 0
    ui.neuron.setFixedWidth(300)
    ui.settle()
    document = ui.neuron.working.document()
    cells = [document.findBlockByNumber(number) for number in range(1, document.blockCount())]
    assert max(cell.layout().lineCount() for cell in cells) == 1


def test_the_other_views_take_a_selected_bias(launch):
    ui = launch("digits")
    ui.neuron.scroll_bar.setValue(ui.neuron.scroll_bar.maximum())
    ui.settle()
    ui.click([row for row in ui.neuron.rows if row.isVisible()][-1].box)
    ui.tab("Matrices")
    assert ui.session.view.weight.is_bias(ui.now.network)


def test_a_good_probe_ends_the_refusal_of_a_bad_one(launch):
    ui = launch()
    ui.type(ui.neuron.probe, "one, two")
    assert ui.message
    ui.type(ui.neuron.probe, "1, 0.5")
    assert (ui.message, ui.session.view.probe) == ("", (1, 0.5))
    ui.session.show_error(InputError("The disk is full."))
    ui.type(ui.neuron.probe, "0, 1")
    assert ui.message == "The disk is full."
