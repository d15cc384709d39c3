"""The app's language."""

from importlib.resources import files

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QObject, QTranslator

LANGUAGES = {"en": "English", "fr": "Français", "de": "Deutsch"}


def speak(owner: QObject, language: str) -> None:
    """No language means the system's first. Qt itself would pass over English for a later one that has a file."""
    language = language or QLocale.system().uiLanguages()[0][:2]
    folders = {
        "qtbase": QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath),
        "ledgerhand": str(files("ledgerhand_resources") / "translations"),
    }
    for name, folder in folders.items() if language in LANGUAGES else ():
        translator = QTranslator(owner)
        if translator.load(f"{name}_{language}.qm", folder):
            QCoreApplication.installTranslator(translator)
