"""What the card says to a wrong answer."""

from msgspec import structs

from neuralplay.course.goals import Calculate, Choose
from neuralplay.course.scenes import Scene
from neuralplay.text.translation import _

FACTORS = (2, 10, 100)
MOST_DECIMALS = 8


def reply_to_choice(goal: Choose, chosen: str, scene: Scene) -> str:
    """`chosen` is the number of a wrong option, counted from 1."""
    replies = {str(number): reply for number, reply in enumerate(goal.replies, start=1)}
    return scene.translated(replies.get(chosen, "")) or _("Not quite. Try again.")


def reply_to_number(goal: Calculate, typed: str, scene: Scene) -> str:
    """The goal's own replies come before those to the mistakes that anyone makes."""
    for mistake in goal.mistakes:
        if goal.accepts(typed, mistake.value):
            return scene.translated(mistake.text)
    right = scene.secrets(goal)[0]
    if goal.accepts(typed, -right):
        return _("The size is right. Check the sign.")
    if _has_too_few_digits(goal, typed, right):
        return _("Close. Give more digits.")
    for factor in FACTORS:
        if _is_about(goal, typed, right * factor):
            return _("That is {factor} times the size that it should be.").format(factor=factor)
        if _is_about(goal, typed, right / factor):
            return _("That is only 1/{factor} of the size that it should be.").format(factor=factor)
    return _("Not quite. Try again.")


def _has_too_few_digits(goal: Calculate, typed: str, right: float) -> bool:
    roundings = {round(right, decimals) for decimals in range(MOST_DECIMALS)} - {0}
    return any(_is_within(goal, typed, rounded, 1e-12) for rounded in roundings)


def _is_about(goal: Calculate, typed: str, value: float) -> bool:
    """The goal's own `within` suits only numbers of the answer's size."""
    return goal.but(within=None).accepts(typed, value)


def _is_within(goal: Calculate, typed: str, value: float, distance: float) -> bool:
    return structs.replace(goal, within=distance).accepts(typed, value)
