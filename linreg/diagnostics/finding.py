"""One finding about a fit, and how it is shown."""

from dataclasses import dataclass
from typing import Literal

from linreg.display import Display, escape
from linreg.estimators.summary import markdown_literal
from linreg.printing import block

Verdict = Literal["found", "slight", "nothing found", "not tested"]

# The stripe repeats what the verdict says in words, so nothing rests on colour alone.
_STRIPES = {"found": "#d55e00", "slight": "#e69f00"}
_NEUTRAL = "rgba(128,128,128,.5)"


@dataclass(frozen=True, repr=False)
class Finding(Display):
    """What one check of a fit showed. Every field is plain text.

    Attributes
    ----------
    topic : str
        What was checked, such as "equal variance".
    verdict : str
        "found", "slight" (detected, but small), "nothing found" or "not tested". No verdict says
        that an assumption holds.
    evidence : str
        The statistic behind the verdict, or why there is none.
    meaning : str
        What that means for the fit.
    advice : str
        What to do next.

    Examples
    --------
    >>> Finding("influence", "found", "D = 3.", "Row 4 steers the fit.", "Check it.")
    Influence: problem found
      D = 3.
      Row 4 steers the fit.
      Next: Check it.
    """

    topic: str
    verdict: Verdict
    evidence: str
    meaning: str
    advice: str

    @property
    def headline(self) -> str:
        """The topic and the verdict."""
        wording = {"found": "problem found", "slight": "slight problem"}
        return f"{self.topic.capitalize()}: {wording.get(self.verdict, self.verdict)}"

    def __repr__(self) -> str:
        return "\n  ".join([self.headline, self.evidence, self.meaning, f"Next: {self.advice}"])

    def to_html(self) -> str:
        return (
            '<div class="linreg-finding" style="margin:.7em 0;padding-left:.7em;'
            f'overflow-wrap:anywhere;border-left:4px solid {_STRIPES.get(self.verdict, _NEUTRAL)}">'
            f"<div><strong>{escape(self.headline)}</strong></div>"
            f'<div style="font-size:.9em">{escape(self.evidence)}</div>'
            f"<div>{escape(self.meaning)}</div>"
            f"<div><em>Next:</em> {escape(self.advice)}</div></div>"
        )

    def to_markdown(self) -> str:
        found = markdown_literal(f"{self.evidence} {self.meaning}")
        advice = markdown_literal(self.advice)
        return block("finding", f"**{self.headline}.** {found} *Next:* {advice}")
