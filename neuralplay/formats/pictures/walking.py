"""Going through folders for their pictures, in an order that is the same on every system."""

import os
from pathlib import Path
from typing import NamedTuple

from neuralplay.data.table import MAX_PICTURES
from neuralplay.errors import InputError
from neuralplay.formats.files import problem_with
from neuralplay.formats.pictures.names import is_hidden, is_picture_name, natural_key
from neuralplay.formats.progress import Progress
from neuralplay.text.translation import _, ngettext


class FolderContents(NamedTuple):
    """What lies directly in a folder, by name. Hidden folders are left out."""

    folders: list[str]
    pictures: list[str]
    others: list[str]


def contents(folder: Path) -> FolderContents:
    found = FolderContents([], [], [])
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir():
                if not is_hidden(entry.name):
                    found.folders.append(entry.name)
            elif is_picture_name(entry.name) and not is_hidden(entry.name) and entry.is_file():
                found.pictures.append(entry.name)
            else:
                found.others.append(entry.name)
    found.folders.sort(key=natural_key)
    return found


def check_count(pictures: int) -> None:
    if pictures > MAX_PICTURES:
        raise InputError(_("It has more than the limit of {limit:,} pictures.").format(limit=MAX_PICTURES))


class Walk:
    """Finds pictures, and counts them and the other files that it meets. It stops as soon as there are too many."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._pictures = 0
        self._strays = 0
        self._unreadable: list[str] = []

    def pictures_under(self, folder: Path, above: frozenset[Path] = frozenset()) -> list[Path]:
        """At any depth. `above` has the folders that led here, since a link may lead back to one."""
        self._progress(0)
        place = folder.resolve()
        if place in above:
            return []
        try:
            found = contents(folder)
        except OSError as error:
            self._unreadable.append(problem_with(folder.name, error))
            return []
        self._pictures += len(found.pictures)
        check_count(self._pictures)
        self.skip(found.others)
        paths = [folder / name for name in sorted(found.pictures, key=natural_key)]
        for name in found.folders:
            paths += self.pictures_under(folder / name, above | {place})
        return paths

    def skip(self, names: list[str]) -> None:
        self._strays += len(names)

    def notices(self) -> list[str]:
        if not self._strays:
            return self._unreadable
        message = ngettext("{count:,} stray file was skipped.", "{count:,} stray files were skipped.", self._strays)
        return [*self._unreadable, message.format(count=self._strays)]
