"""The glossary, which opens inside the lesson card so that it covers no panel."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QLineEdit, QSizePolicy, QTreeWidget, QTreeWidgetItem

from neuralplay.course.glossary import Entry, entries, entry_for
from neuralplay.course.outline import lesson_number, lesson_title
from neuralplay.gui.style import theme
from neuralplay.gui.widgets.buttons import tool
from neuralplay.gui.widgets.layout import column, holding, row, scrolling
from neuralplay.gui.widgets.prose import Prose
from neuralplay.gui.widgets.text import RIGHT, SCROLL_BAR_ROOM
from neuralplay.text.translation import _

KEY = Qt.ItemDataRole.UserRole
TRIM = 38  # the height of the gaps around an entry's texts
SHARE_OF_CARD = 0.55  # the most height that one entry takes, under the step


class Glossary(QFrame):
    """It shows one entry. While the learner is browsing, it also lists all the terms."""

    rearranged = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("glossary")
        rule = f"#glossary {{ border-top: 2px solid {theme.colors.line}; }}"
        self.setStyleSheet(rule + "QTreeView::item { padding: 2px 0; }")
        self.is_browsing = False
        self._lesson_id = ""
        self._entries: dict[str, Entry] = {}

        self.search = QLineEdit(placeholderText=_("Search the glossary"), clearButtonEnabled=True)
        self.search.setAccessibleName(_("Search the glossary"))
        self.search.textChanged.connect(self._list_terms)
        self.terms = QTreeWidget(columnCount=2)
        self.terms.setRootIsDecorated(False)
        self.terms.setHeaderHidden(True)
        self.terms.setAccessibleName(_("Glossary"))
        self.terms.setFrameShape(QFrame.Shape.NoFrame)
        self.terms.setFont(theme.font(13))
        self.terms.header().setStretchLastSection(False)
        self.terms.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.terms.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.terms.currentItemChanged.connect(self._show_chosen)
        self._index = holding(column(self.search, self.terms))

        self.title = Prose(size=15, bold=True)
        self.words = Prose(lambda key: entry_for(key, self._lesson_id) is not None, size=14, leading=1.45)
        self.words.term_chosen.connect(self._show_entry)
        self.source = Prose(size=12)
        self._area = scrolling(column(self.words, self.source, None))
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._area.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.back = tool(_("Close"), _("Go back to the lesson."), self.put_away, style="link")
        heading = row(self.title, self.back)
        heading.setStretch(0, 1)
        layout = column(self._index, heading, self._area, parent=self)
        layout.setContentsMargins(0, 8, 0, 0)
        layout.setStretch(0, 1)
        layout.setStretch(2, 1)
        self.hide()

    def look_up(self, key: str, lesson_id: str) -> None:
        self._lesson_id = lesson_id
        self._arrange(is_browsing=False)
        self._show_entry(key)
        self.back.setFocus()

    def browse(self, lesson_id: str) -> None:
        self._lesson_id = lesson_id
        self._entries = entries(lesson_id)
        self._arrange(is_browsing=True)
        self.search.clear()
        self._list_terms()
        self.search.setFocus()

    def put_away(self) -> None:
        self.is_browsing = False
        self.hide()
        self.rearranged.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.put_away()
        elif event.key() == Qt.Key.Key_Down and self.search.hasFocus():
            self.terms.setFocus()
        else:
            super().keyPressEvent(event)

    def _arrange(self, is_browsing: bool) -> None:
        self.is_browsing = is_browsing
        self._index.setVisible(is_browsing)
        self.setMinimumHeight(0)
        self.show()
        self.rearranged.emit()

    def _list_terms(self) -> None:
        """Terms whose titles hold what is sought come before those whose texts do."""
        sought = self.search.text().strip().casefold()
        in_order = sorted(self._entries.items(), key=lambda pair: pair[1].title.casefold())
        by_title = [key for key, entry in in_order if sought in f"{entry.title} {key}".casefold()]
        by_text = [key for key, entry in in_order if sought in entry.text.casefold()]
        self.terms.clear()
        for key in dict.fromkeys(by_title + by_text):
            self.terms.addTopLevelItem(_item(key, self._entries[key]))
        if first := self.terms.topLevelItem(0):
            self.terms.setCurrentItem(first)
        else:
            self.title.write_plain(_("No term matches."), theme.colors.muted)
            self.words.write("")
            self.source.write("")

    def _show_chosen(self, item: QTreeWidgetItem | None) -> None:
        if item:
            self._show_entry(item.data(0, KEY))

    def _show_entry(self, key: str) -> None:
        entry = entry_for(key, self._lesson_id)
        if entry is None:
            return
        self.title.write_plain(entry.title)
        self.words.write(entry.text)
        source = _("From the lesson “{title}”").format(title=lesson_title(entry.lesson_id))
        self.source.write_plain(source, theme.colors.muted)
        self._area.verticalScrollBar().setValue(0)
        card = self.parentWidget()
        if card and not self.is_browsing:
            texts = (self.title, self.words, self.source)
            wanted = sum(text.heightForWidth(card.width() - SCROLL_BAR_ROOM) for text in texts) + theme.px(TRIM)
            self.setMinimumHeight(min(wanted, round(SHARE_OF_CARD * card.height())))


def _item(key: str, entry: Entry) -> QTreeWidgetItem:
    number = lesson_number(entry.lesson_id)
    source = _("Lesson {number}").format(number=number) if number else _("This lesson")
    item = QTreeWidgetItem([entry.title, source])
    item.setData(0, KEY, key)
    item.setForeground(1, theme.tint(theme.colors.muted, 1))
    item.setTextAlignment(1, RIGHT)
    return item
