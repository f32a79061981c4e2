"""`learn` as a scikit-learn estimator."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import narwhals as nw
import numpy as np
from narwhals.dependencies import is_into_dataframe
from numpy.typing import NDArray

from jt_widgets.io.interop.optional_libraries import MissingLibraryError
from jt_widgets.io.tables import Cases, DataTable, read_table
from jt_widgets.io.tables.categories import meaning
from jt_widgets.learning.arcs import drawn_network
from jt_widgets.learning.learner import Learner
from jt_widgets.learning.options import LearningOptions
from jt_widgets.learning.search.scores import ScoreName
from jt_widgets.learning.search.structure_search import Method
from jt_widgets.learning.validation.predictors import predicted
from jt_widgets.model.samples import Seed
from jt_widgets.queries import JunctionTree
from jt_widgets.support.arguments import one_or_more
from jt_widgets.support.arrays import Array
from jt_widgets.support.matching import Matcher
from jt_widgets.support.names import tidied
from jt_widgets.support.table_checks import normalised_rows

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils import check_array, check_consistent_length, column_or_1d
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError:
    # The class must exist all the same, for `from jt_widgets import *` and `help`.
    def _refuse(*_: object, **__: object) -> None:
        raise MissingLibraryError(
            "The classifier needs scikit-learn 1.6 or later. Install it with: pip install -U scikit-learn"
        )

    BaseEstimator, ClassifierMixin = (type("Missing", (), {"__new__": _refuse}) for _ in range(2))


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A Bayesian network classifier. It takes text, numbers and gaps as they are, with no encoder.

    It needs scikit-learn 1.6 or later. The arguments are those of `learn`, whose `score` is `criterion`.
    In them, an array's columns are "x0", "x1" and so on, and the target is the name of `y`, or "target".
    A column with the target's name and values is left out, as are identifiers and dates, but all of an
    array's numbers are used. In predicting, a category that was never seen is a gap.

    Attributes:
        classes_: The labels, after `fit`.
        learnt_: The result of `learn`.
        network_: Its network.

    >>> model = jt.Classifier().fit([[1.5], [2.5], [8.5], [9.5]] * 5, ["low", "low", "high", "high"] * 5)
    >>> model.predict([[0.5], [12]]).tolist()
    ['low', 'high']
    """

    def __init__(
        self,
        *,
        method: Method | None = None,
        criterion: ScoreName = "bic",
        bins: int | Mapping[Any, Any] | None = None,
        kinds: Mapping[Any, Any] | None = None,
        ignore: object = (),
        required: object = (),
        forbidden: object = (),
        tiers: Iterable[object] | None = None,
        max_size: float | None = None,
        prior: float = 1,
        seed: Seed = 0,
    ) -> None:
        self.method, self.criterion, self.bins, self.kinds = method, criterion, bins, kinds
        self.ignore, self.required, self.forbidden, self.tiers = ignore, required, forbidden, tiers
        self.max_size, self.prior, self.seed = max_size, prior, seed

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """`sample_weight` is the number of cases that each row stands for."""
        X = _frame_or_array(X)
        validate_data(self, X, y, skip_check_array=True)
        labels = column_or_1d(check_array(y, ensure_2d=False, dtype=None, input_name="y"), warn=True)
        check_consistent_length(X, labels, sample_weight)
        check_classification_targets(labels)
        self.classes_, classes = np.unique(labels, return_inverse=True)
        weights = np.ones(len(labels)) if sample_weight is None else np.asarray(sample_weight)

        is_frame = is_into_dataframe(X)
        headings = nw.from_native(X).columns if is_frame else [f"x{n}" for n in range(X.shape[1])]
        self._headings = list(map(str, headings))
        target, ignored = _name_of(y), one_or_more(self.ignore)
        if is_frame and target in headings and nw.from_native(X)[target].to_list() == labels.tolist():
            # The target's own column is never evidence.
            ignored.append(target)
        while Matcher(self._headings).matches(target):
            target += "'"
        states = _state_names(self.classes_)
        table = self._table(X, {target: np.array(states)[classes]})

        options = LearningOptions(
            target, self.required, self.forbidden, self.tiers, self.max_size, self.seed, self.method,
            self.criterion, self.bins, self.kinds, ignored, weights, self.prior, weights_are="counts",
        )  # fmt: skip
        # An array's column is meant as a feature, though it may look like the rows' numbers.
        numeric = (c for c in table.columns.values() if c.reason and c.kind == "measurement")
        kinds: dict[str, Any] = {column.name: column.kind for column in numeric if not is_frame}
        kinds[target] = states
        for name in drawn_network(self.required) or ():
            kinds.pop(table[name].name, None)
        kinds |= {table[name].name: kind for name, kind in (self.kinds or {}).items()}
        self.learnt_ = Learner(table, replace(options, kinds=kinds)).learn()
        self.network_ = self.learnt_.network
        variable = self.network_[self.learnt_.target]
        self._states = [variable.states.index(variable.state(name)) for name in states]
        return self

    def predict_proba(self, X: Any) -> Array:
        """A column for each of `classes_`. A row that the network finds impossible counts as a blank one."""
        check_is_fitted(self)
        X = _frame_or_array(X)
        validate_data(self, X, reset=False, skip_check_array=True)
        network, target = self.network_, str(self.learnt_.target)
        features = (node for node in network.nodes if node.name != target)
        cases = Cases.of(self._table(X, {}), features, unknown_as_gap=True)
        chances, _ = predicted(network, cases, target)
        if (is_impossible := ~chances.any(axis=1)).any():
            chances[is_impossible] = JunctionTree(network).query({}, targets=[target]).marginals[target]
        # A network that the user drew may have more states than there are classes, in another order.
        return normalised_rows(chances[:, self._states])

    def predict(self, X: Any) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def _table(self, X: Any, more: Mapping[str, NDArray[Any]]) -> DataTable:
        if not is_into_dataframe(X):
            return read_table({**dict(zip(self._headings, X.T.tolist(), strict=True)), **more})
        frame = nw.from_native(X, eager_only=True)
        frame = frame.rename(dict(zip(frame.columns, self._headings, strict=True)))
        added = [nw.new_series(n, own.tolist(), backend=frame.implementation) for n, own in more.items()]
        return read_table(frame.with_columns(added).to_native())


def _frame_or_array(X: Any) -> Any:
    """A frame keeps the type of each column."""
    return X if is_into_dataframe(X) else check_array(X, dtype=None, ensure_all_finite=False)


def _name_of(y: Any) -> str:
    name = getattr(y, "name", None)
    return name.strip() if isinstance(name, str) and name.strip() else "target"


def _state_names(classes: Sequence[object] | NDArray[Any]) -> list[str]:
    """The labels, unless a table would take one for a gap or two for the same value."""
    names = [str(label) for label in classes]
    column = read_table({"labels": names})["labels"]
    is_plain = all(name == tidied(name) and name.isprintable() for name in names)
    if is_plain and column.value_count == len(set(map(meaning, names))) == len(names):
        return names
    return [f"class {number}" for number in range(len(names))]
