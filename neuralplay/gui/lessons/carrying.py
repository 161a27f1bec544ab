"""Carrying a network that the learner trained into the next step, or out into free play."""

from dataclasses import replace

from neuralplay.core.batches import Position
from neuralplay.course.scenes import scene_in
from neuralplay.experiment.project import Project


def is_trained(project: Project) -> bool:
    """Whether a step's project has been trained by the learner, or by Show me, beyond what the step began with."""
    if project.work is None:
        return False
    scene = scene_in(project.work)
    start = scene.step.start
    if scene.step.keep:
        return project.now.position > Position()
    if start.step:
        return project.now.position > scene.start.project.now.position
    return project.now.position > Position(start.train)


def set_free(project: Project) -> Project:
    """As a project of its own, with every control."""
    look = project.look.but(hidden_controls=(), panels=())
    return replace(project, look=look, work=None, view=None, identity=object())
