import pytest

from jt_widgets.engine import Solver
from jt_widgets.engine.compiled.executor import CompiledExecutor
from jt_widgets.engine.sparse.costs import SparseCosts


@pytest.fixture(scope="module", params=["compiled", "sparse", "reference"])
def every_plan(request):
    """Runs a module's tests on each executor in turn, whichever the engine would choose."""

    def out_of_range(*_):
        raise FloatingPointError

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(SparseCosts, "_compiled_time", float("inf") if request.param == "sparse" else 0)
        if request.param == "reference":
            patch.setattr(Solver, "compiled", out_of_range)
            patch.setattr(CompiledExecutor, "collect", out_of_range)
        yield request.param
