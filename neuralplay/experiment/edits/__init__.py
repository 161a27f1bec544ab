"""Every change that a user can make, as a function from a Project to a Project.

An edit that changes nothing returns the project that it was given. A bad one raises InputError.
"""

from collections.abc import Callable

from neuralplay.experiment.project import Project

Edit = Callable[[Project], Project]
