"""What `effect` gives back."""

from dataclasses import dataclass

from jt_widgets.support.description import Description, description, paragraph, table
from jt_widgets.support.display import Records, Result
from jt_widgets.support.numerals import about, amount, short


@dataclass(frozen=True, repr=False)
class CausalEffect(Result):
    """The difference that one treatment makes, in place of another, to a probability or a mean.

    Attributes:
        measure: What is compared, such as "P(Recovery = yes)".
        treatments: The two, such as "Drug = yes". `means` has the measure if every case got each.
        interval: The 95% confidence interval of `estimate`, or None without data.
        error: Without data, an estimate of the numerical error, which is 0 unless equations make numbers.
        adjusted_for: A smallest set that blocks the back-door paths, or the covariates of a front door.
        mediators: The variables of a front door, if one was needed.
        notes: How the effect is identified, what the data was, and each warning that was given.

    >>> jt.effect(jt.examples.asia(), {"smoke": ("yes", "no")}, {"lung": "yes"})
    <CausalEffect: smoke = yes, in place of smoke = no, changes P(lung = yes) by 0.09.>
    """

    measure: str
    treatments: tuple[str, ...]
    means: tuple[float, ...]
    interval: tuple[float, float] | None
    error: float
    adjusted_for: tuple[str, ...]
    mediators: tuple[str, ...]
    notes: tuple[str, ...]

    @property
    def estimate(self) -> float:
        """The measure under the first treatment, less that under the second."""
        return self.means[0] - self.means[1]

    @property
    def exact(self) -> bool:
        return self.interval is None and not self.error

    @property
    def summary(self) -> str:
        doubt = " (95% interval {} to {})".format(*map(self._text, self.interval)) if self.interval else ""
        first, second = self.treatments
        return f"{first}, in place of {second}, changes {self.measure} by {self._text(self.estimate)}{doubt}."

    def _text(self, value: float) -> str:
        if self.interval:
            return amount(value, self.interval[1] - self.interval[0])
        if self.error:
            return about(value, self.error)
        is_rounding = abs(value) <= 1e-14 * max(map(abs, self.means))
        return short(value * (not is_rounding))

    def records(self) -> Records:
        low, high = self.interval or (None, None)
        return ["estimate", "low", "high", *self.treatments], [(self.estimate, low, high, *self.means)]

    def describe(self) -> Description:
        rows = zip(self.treatments, map(self._text, self.means), strict=True)
        means = table("Under each treatment", ["if every case had", self.measure], rows)
        return description(paragraph(self.summary), means, paragraph(" ".join(self.notes)))

    def __repr__(self) -> str:
        return f"<CausalEffect: {self.summary}>"
