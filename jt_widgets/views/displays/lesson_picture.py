"""One step of a lesson as an SVG picture."""

from jt_widgets.teaching import Trace
from jt_widgets.teaching.questions import Question, TickQuestion
from jt_widgets.teaching.step import TraceStep
from jt_widgets.views.displays.lesson_views import pictures_of
from jt_widgets.views.scenes.lesson_scenes import Stage
from jt_widgets.views.scenes.scene import Scene
from jt_widgets.views.svg import scene_svg

_GAP = 70


def step_svg(trace: Trace, step: TraceStep, question: Question | None = None) -> str:
    """The step's pictures side by side, over its words. Nothing in it answers `question`."""
    stage, left = Stage(trace.setting.network, is_uncut=True), 0.0
    whole: Scene = {"boxes": [], "links": []}
    for picture in pictures_of(step, question):
        left = _append(whole, stage.draw(picture)["scene"], left) + _GAP
    text = question.text if isinstance(question, TickQuestion) else step.text
    return scene_svg(whole, caption=f"{trace.narration.title}. {step.title}. {text}")


def _append(whole: Scene, scene: Scene, left: float) -> float:
    """Add `scene` with its top left corner at `left`, and give its right edge there."""
    boxes = scene["boxes"]
    dx = left - min(box["x"] - box["width"] / 2 for box in boxes)
    dy = -min(box["y"] - box["height"] / 2 for box in boxes)
    for box in boxes:
        whole["boxes"].append({**box, "x": box["x"] + dx, "y": box["y"] + dy})
    for link in scene["links"]:
        whole["links"].append({**link, "route": [(x + dx, y + dy) for x, y in link["route"]]})
    return dx + max(box["x"] + box["width"] / 2 for box in boxes)
