"""How values get a notebook display without depending on the code that draws."""

from jt_widgets.support.hooks import HOOKS


class Displayable:
    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        return {"text/plain": repr(self), **HOOKS.mime_bundle(self)}
