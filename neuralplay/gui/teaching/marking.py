"""The marking window: a table of students against goals, from which any student's network opens."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex, QSortFilterProxyModel, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QStackedWidget, QTableView, QWidget
from shiboken6 import isValid

from neuralplay.course.grading import StudentNetwork, Submission, as_it_stood
from neuralplay.course.lessons import course, lesson_from
from neuralplay.course.marksheet import Marksheet, SheetGoal
from neuralplay.course.measures import goal_text
from neuralplay.course.outline import lesson_title
from neuralplay.course.scenes import scene_of
from neuralplay.formats.exports.results import as_csv, for_excel
from neuralplay.formats.files import file_name, write_file
from neuralplay.gui.dialogs.asking import choose_file, choose_folder
from neuralplay.gui.session.session import Session
from neuralplay.gui.style import theme
from neuralplay.gui.teaching.marker import AnswerKey, Marker
from neuralplay.gui.teaching.marks_model import FIRST_GOAL, SORT_KEY, STUDENT, TOTAL, MarksModel, effort
from neuralplay.gui.widgets.buttons import MenuButton, push
from neuralplay.gui.widgets.layout import column, row
from neuralplay.gui.widgets.text import CENTRE, LEFT, Readout, StatusLine, label
from neuralplay.text.numbers import format_brief
from neuralplay.text.translation import _

ROW_HEIGHT = 38
COLUMN_WIDTHS = {STUDENT: 190, TOTAL: 60}
GOAL_WIDTH = 104
WORDS_WIDTH = 230  # of the column for an answer in words, and at least of that for the notes
DETAILS_HEIGHT = 104


class MarkingWindow(QDialog):
    def __init__(self, parent: QWidget, session: Session, marker: Marker) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Mark homework"))
        self.setAcceptDrops(True)
        self._session = session
        self._marker = marker
        self._worker = marker.worker
        self.model: MarksModel | None = None

        self.subject = Readout(bold=True)
        self.choose_lesson = self._lesson_button()
        self.choose_work = push(_("Handed-in work…"), _("Choose the folder of handed-in files."), self._choose_folder)
        self.export = push(_("Export for Excel…"), _("Save the whole table, with every answer, as CSV."), self._export)
        self.invitation = label(muted=True, wraps=True)
        self.invitation.setAlignment(CENTRE)
        self.table = self._make_table()
        self._pages = QStackedWidget()
        self._pages.addWidget(self.invitation)
        self._pages.addWidget(self.table)
        self.details = QPlainTextEdit(readOnly=True)
        self.details.setAccessibleName(_("The chosen cell"))
        self.details.setPlaceholderText(_("Click a cell to read it in full, and to open that student's network."))
        self.details.setFixedHeight(theme.px(DETAILS_HEIGHT))
        self.details.setAcceptDrops(False)
        self.status = StatusLine()
        explanation = _("Put this window away. File ▸ Mark homework brings it back.")
        self.look = push(_("Look at the network"), explanation, self.hide)
        self.look.hide()

        top = row(self.subject, self.choose_lesson, self.choose_work, self.export)
        bottom = row(self.status, self.look)
        bottom.setStretch(0, 1)
        column(top, self._pages, self.details, bottom, spacing=8, margin=12, parent=self)
        self.resize(parent.size() * 0.8)
        marker.changed.connect(self._display)
        marker.worker.refused.connect(self.status.show_error)
        self._display()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls())

    def dropEvent(self, event: QDropEvent) -> None:
        self._marker.take([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])
        event.acceptProposedAction()

    def _lesson_button(self) -> MenuButton:
        button = MenuButton(_("Lesson"), _("The lesson to mark by, with its answers."))
        button.options.addAction(_("Your own copy…"), self._choose_lesson_file)
        button.options.addSeparator()
        for name in course():
            button.options.addAction(lesson_title(name), partial(self._marker.use_lesson, name))
        return button

    def _make_table(self) -> QTableView:
        self._sorted = QSortFilterProxyModel(self)
        self._sorted.setSortRole(SORT_KEY)
        table = QTableView()
        table.setTabKeyNavigation(False)
        table.setAccessibleName(_("Marks"))
        table.setModel(self._sorted)
        table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(theme.px(ROW_HEIGHT))
        header = table.horizontalHeader()
        header.setDefaultAlignment(LEFT)
        header.setHighlightSections(False)
        header.setStretchLastSection(True)
        header.setSortIndicator(STUDENT, Qt.SortOrder.AscendingOrder)
        table.setSortingEnabled(True)
        table.selectionModel().currentChanged.connect(self._show_details)
        table.clicked.connect(self._open_network)
        table.activated.connect(self._open_network)
        return table

    def _display(self) -> None:
        marker = self._marker
        sheet = marker.sheet
        has_table = sheet is not None and bool(marker.paths)
        self._pages.setCurrentWidget(self.table if has_table else self.invitation)
        self.details.setVisible(has_table)
        self.export.setEnabled(has_table and not marker.is_marking)
        self.subject.setText(_subject(marker.key))
        self.invitation.setText(_invitation(marker))
        self.status.clear()
        if sheet and has_table:
            self._show_sheet(sheet)
            self.status.show_message(_progress(sheet, len(marker.paths)))

    def _show_sheet(self, sheet: Marksheet) -> None:
        """Each round of marking begins with an empty sheet, which then grows."""
        if self.model and sheet.submissions and len(sheet.submissions) > self.model.rowCount():
            self.model.extend(sheet)
            return
        model = MarksModel(sheet)
        self._sorted.setSourceModel(model)
        self.model = model
        self.details.clear()
        self.look.hide()
        for index in range(model.columnCount()):
            goal = model.goal_at(index)
            width = GOAL_WIDTH if goal and goal.is_marked else COLUMN_WIDTHS.get(index, WORDS_WIDTH)
            self.table.setColumnWidth(index, theme.px(width))

    def _show_details(self, shown: QModelIndex, *_previous: object, finding: str = "") -> None:
        index = self._sorted.mapToSource(shown)
        if self.model is None or not index.isValid():
            return
        submission = self.model.sheet.submissions[index.row()]
        goal = self.model.goal_at(index.column())
        if goal is None or submission.error:
            lines = [submission.student, str(submission.path), self.model.notes(index.row())]
        else:
            mark = submission.marks[index.column() - FIRST_GOAL]
            scene = scene_of(self.model.sheet.lesson_id, goal.scene.index, submission.student)
            on_one_line = " ".join(goal_text(goal.goal, scene).replace("\n\n", " · ").split())
            lines = [f"{goal.place}  {on_one_line}", mark.answer]
            if goal.is_marked and effort(mark):
                lines.append(f"{_who(submission)}: {effort(mark)}")
        self.details.setPlainText("\n".join(filter(None, [*lines, finding])))

    def _open_network(self, shown: QModelIndex) -> None:
        index = self._sorted.mapToSource(shown)
        if self.model is None:
            return
        sheet = self.model.sheet
        submission = sheet.submissions[index.row()]
        goal = self.model.goal_at(index.column())
        self.look.hide()
        self.status.show_message(_progress(sheet, len(self._marker.paths)))
        if goal and not submission.error:
            find = partial(as_it_stood, sheet.lesson_id, submission.path, goal.scene.index, goal.name)
            self._worker.start(find, partial(self._show_network, submission, goal))

    def _show_network(self, submission: Submission, goal: SheetGoal, found: StudentNetwork) -> None:
        def set_probe() -> None:
            if len(found.probe) == len(self._session.view.probe):
                self._session.set_view(probe=found.probe)

        text = _("{student}'s network for goal {place}, as it stood at epoch {epoch}, is open in the playground.")
        text = text.format(student=_who(submission), place=goal.place, epoch=format_brief(found.epoch))
        self._session.open(found.project, text, then=set_probe)
        if isValid(self):
            self.status.show_message(text)
            self._show_details(self.table.currentIndex(), finding=found.finding)
            self.look.show()

    def _choose_lesson_file(self) -> None:
        title = _("Open your own copy of the lesson")
        choose_file(self, title, [_("Lessons (*.toml)")], lambda path: self._marker.use_lesson(str(path)))

    def _choose_folder(self) -> None:
        choose_folder(self, _("Choose the folder of handed-in files."), lambda path: self._marker.take([path]))

    def _export(self) -> None:
        sheet = self._marker.sheet
        if sheet is None:
            return

        def write(path: Path) -> None:
            news = _("“{name}” is written.").format(name=path.name)
            content = for_excel(as_csv(sheet.rows()))
            self._worker.start(partial(write_file, path, content), lambda _none: self.status.show_message(news))

        suggestion = Path(file_name(lesson_from(sheet.lesson_id).title, _("marks")) + ".csv")
        choose_file(self, _("Export"), [_("CSV tables (*.csv)")], write, suggestion, saving=True)


def _subject(key: AnswerKey) -> str:
    if key.source in course():
        return lesson_title(key.lesson_id)
    return f"{lesson_title(key.lesson_id)}  ({Path(key.source).name})" if key.lesson_id else ""


def _who(submission: Submission) -> str:
    return submission.student or submission.path.name


def _invitation(marker: Marker) -> str:
    if not marker.paths:
        return _("Drop the folder of handed-in work here.")
    if marker.wanted_title:
        return _("Now drop your own copy of “{title}” here: the one with the answers.").format(
            title=marker.wanted_title
        )
    return _("Now drop the lesson to mark by here, or choose it under Lesson.")


def _progress(sheet: Marksheet, count: int) -> str:
    if len(sheet.submissions) < count:
        return _("Marking… {done} of {count}").format(done=len(sheet.submissions), count=count)
    return sheet.summary()
