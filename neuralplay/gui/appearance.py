"""The language, the theme and the text size, for the widgets that are made from now on."""

from PySide6.QtCore import QLibraryInfo, QLocale, Qt, QTranslator
from PySide6.QtWidgets import QApplication

from neuralplay.gui.storage.preferences import Preferences
from neuralplay.gui.style import theme
from neuralplay.text import translation

_qt_texts = QTranslator()  # of Qt's own dialogs and buttons


def apply_preferences(chosen: Preferences) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    language = QLocale.system().uiLanguages()[0][:2] if chosen.language == "system" else chosen.language
    translation.use_language(language)
    app.removeTranslator(_qt_texts)
    if language in translation.LANGUAGES and _qt_texts.load(
        f"qtbase_{language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    ):
        app.installTranslator(_qt_texts)
    theme.apply(app, _wants_dark(chosen), chosen.text_size / 100)


def _wants_dark(chosen: Preferences) -> bool:
    if chosen.theme == "system":
        return QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return chosen.theme == "dark"
