"""The paper that the lemmas of this folder belong to."""

from theory_checks import Paper

notes = Paper("concentration", title="Standard lemmas of concentration of measure")
