"""Every change that a user can make, as a function from a Project to a Project.

An edit that changes nothing returns the project that it was given. A bad one raises InputError.
"""

from collections.abc import Callable

from neuralplay.errors import InputError
from neuralplay.experiment.project import Project
from neuralplay.text.translation import _

Edit = Callable[[Project], Project]


def part_is_gone() -> InputError:
    """The error for an edit that waited in the queue behind one that took away its layer, neuron or weight."""
    return InputError(_("That part of the network is gone."))
