"""Several variables: branch and bound over arrays of boxes, with mean-value forms and monotonicity.

Boxes are an array of shape (variables, 2, count).
"""

from typing import Any

import numpy as np

from ...terms.tree import Expr
from ..proof import Proof
from .arrays import Ends, Program, float_ends, outwards, product, total, weighted
from .claims import Claim, LooksFalse, end_enclosure
from .gradients import gradient
from .grids import cut, even_grid, shares
from .intervals import enclose, is_bounded
from .isolated import neighbourhood
from .landmarks import landmarks
from .tape import JUMPS

_BATCH = 2048
_NARROWEST = 2.0**-44
_MOST_CONTACTS = 16


def by_search(claim: Claim) -> Proof | None:
    with np.errstate(all="ignore"):
        return _Search(claim).run()


class _Search:
    def __init__(self, claim: Claim) -> None:
        self.claim, region = claim, claim.region
        self.outputs = [claim.tape.places[gap] for gap, _ in (claim.sign, *region.constraints)]
        self.value_steps = len(claim.tape.steps)
        self.program = Program(claim.tape.copy())  # Derivatives go on a tape of their own.
        self.whole = np.array([float_ends(side) for side in region.box])
        self.widths = self.whole[:, 1:] - self.whole[:, :1]
        self.tried: set[tuple[Expr, ...]] = set()
        self.examined = 0
        self.safe: list[Any] = []
        self.premises: list[Proof] = []

    def run(self) -> Proof | None:
        if not np.isfinite(self.widths).all() or self._has_singular_face():
            return None
        # Plain intervals settle many claims, and show where the others need derivatives.
        boxes = cut(self.whole[:, :, None], even_grid(len(self.whole), self.program.halvings))
        boxes, is_promising = self._sifted(boxes)
        if is_promising:
            boxes, _ = self._sifted(boxes)
        if boxes.size and not self._search(boxes):
            return None
        reason = "by branch and bound on {} boxes" + (", and near where it vanishes:" if self.premises else "")
        return self.claim.proof("boxes", reason, self.examined, premises=self.premises)

    def _sifted(self, boxes: Any) -> tuple[Any, bool]:
        """Pieces of the boxes that plain intervals leave, and whether those seem enough for the pieces."""
        self.examined += boxes.shape[2]
        found = self.program.run(boxes, self.value_steps)
        (kept,) = (~self._is_done(found)).nonzero()
        boxes, times = boxes.take(kept, axis=2), self.program.halvings - (len(kept) - 1).bit_length()
        if not len(kept) or times < 1:
            return boxes, False
        pieces = cut(boxes, even_grid(len(boxes), times, self.program.halvings))
        low, high = found[self.outputs[0]].take(kept, axis=1)
        return pieces, bool(((high + low) * 2 ** (times / len(boxes)) > high - low).all())

    def _search(self, boxes: Any) -> bool:
        variables, self.attains_least = self.claim.region.variables, _attains_least(self.claim)
        self.gradients = [gradient(self.program.tape, output) for output in self.outputs]
        # Each true end lies between the outer float and the inner one.
        self.inner = np.array(
            [(float_ends(end_enclosure(v.low))[1], float_ends(end_enclosure(v.high))[0]) for v in variables]
        )
        pending, rounds = [boxes], 0
        while pending:
            boxes = pending.pop()
            if boxes.shape[2] > _BATCH:
                pending.append(boxes[:, :, _BATCH:])
                boxes = boxes[:, :, :_BATCH]
            self.examined, rounds = self.examined + boxes.shape[2], rounds + 1
            boxes, values, smears = self._pruned(boxes)
            if not len(values):
                continue
            stuck = not smears.any(axis=0).all()
            found = len(self.safe)
            if (rounds >= 3 or stuck) and not self._look_for_contact(boxes[:, :, np.argmin(values)]):
                return False
            if stuck and found == len(self.safe):
                return False
            pending.append(self._split(boxes, smears))
        return True

    def _is_done(self, found: list[Ends]) -> Any:
        done = self.claim.sign.follows_from(found[self.outputs[0]][0])
        for output in self.outputs[1:]:
            done |= found[output][1] < 0
        return done

    def _has_singular_face(self) -> bool:
        """Whether the enclosure has no lower bound on a face, as for x*log(x) at 0: no splitting mends that."""
        claim = self.claim
        if claim.region.constraints or claim.enclosures[claim.output][0].is_finite():
            return False
        count = len(self.whole)
        points = (self.whole[:, :1] + 0.4 * self.widths).repeat(2 * count, axis=1)
        points[np.arange(count).repeat(2), np.arange(2 * count)] = self.whole.ravel()
        found = self.program.run(points[:, None].repeat(2, axis=1), self.value_steps)
        return not (found[self.outputs[0]][0] > -np.inf).all()

    def _pruned(self, boxes: Any) -> tuple[Any, Any, Any]:
        """The boxes that are left, perhaps flattened; a value in each; and how much each variable matters there."""
        follows = self.claim.sign.follows_from
        found = self.program.run(boxes, len(self.program.tape.steps))
        self.claim.budget.spend(len(boxes) * len(self.outputs) * (10 + boxes.shape[2] / 20))
        done = self._is_done(found)
        for safe in self.safe:
            done |= ((safe[:, :1] <= boxes[:, 0]) & (boxes[:, 1] <= safe[:, 1:])).all(axis=0)
        inside = np.ones_like(done)
        for output in self.outputs[1:]:
            inside &= found[output][0] > 0
        slopes = np.array([[found[place] for place in places] for places in self.gradients])
        smooth = np.isfinite(slopes.reshape(-1, len(done)).sum(axis=0) + found[self.outputs[0]].sum(axis=0))
        rises, falls = (slopes[0, :, 0] > 0) & (smooth & inside), (slopes[0, :, 1] < 0) & (smooth & inside)
        if self.attains_least:  # The least value is not on a lower face, unless the region ends there.
            start, end = self.inner[:, :1], self.inner[:, 1:]
            done |= ((rises & (boxes[:, 0] > start)) | (falls & (boxes[:, 1] < end))).any(axis=0)
        (kept,) = (~done).nonzero()
        if not len(kept):
            return boxes, kept, kept
        parts = boxes, slopes, smooth, inside, rises, falls
        boxes, slopes, smooth, inside, rises, falls = (part.take(kept, axis=-1) for part in parts)
        self._flatten(boxes, rises, falls)
        centres = _centres(boxes, slopes[0], smooth & inside)
        found = self.program.run(centres[:, None].repeat(2, axis=1), self.value_steps)
        values = [found[output] for output in self.outputs]
        if (values[0][1] < 0).any() and np.all([values[0][1] < 0, *(v[0] > 0 for v in values[1:])], axis=0).any():
            raise LooksFalse
        offsets = outwards(boxes - centres[:, None])
        value, slope = _lagrangian(values, slopes, boxes, inside) if len(values) > 1 else (values[0], slopes[0])
        done = follows(_mean_value(value, slope, offsets)[0])
        for constraint, its_slope in zip(values[1:], slopes[1:], strict=True):
            done |= _mean_value(constraint, its_slope, offsets)[1] < 0
        (kept,) = (~(done & smooth)).nonzero()
        if not len(kept):
            return boxes, kept, kept
        smears = _smears(boxes, slope, slopes[1:], inside, self.widths)
        return boxes.take(kept, axis=2), np.fmin(value[1, kept], np.inf), smears.take(kept, axis=1)

    def _flatten(self, boxes: Any, rises: Any, falls: Any) -> None:
        """Where the gap is strictly monotone, only the lower face matters."""
        lows, highs = boxes[:, 0], boxes[:, 1]
        start, end = np.minimum(np.maximum(self.inner.T[:, :, None], lows), highs)
        np.copyto(lows, end, where=falls)
        np.copyto(highs, start, where=rises)

    def _split(self, boxes: Any, smears: Any) -> Any:
        """Halves each box where that matters most, and again while there are too few to be worth a pass."""
        times = max(1, self.program.halvings + 1 - boxes.shape[2].bit_length())
        # The k-th halving along an axis takes away a share 2**-k of its smear. The most useful ones are made.
        gains = (smears[:, None] * 0.5 ** np.arange(times)[:, None]).reshape(-1, boxes.shape[2])
        axes = (-gains).argsort(axis=0, kind="stable")[:times] // times
        return cut(boxes, shares((axes == np.arange(len(boxes))[:, None, None]).sum(axis=1), times))

    def _look_for_contact(self, box: Any) -> bool:
        """Tries the simplest point near a box. False if the gap vanishes there in a way that no search can settle."""
        self.claim.budget.spend(10 * len(box))
        margins = 2 * (box[:, 1] - box[:, 0])
        ranges = box + np.outer(margins, (-1, 1))
        point = tuple(self._landmark(axis, *ends) for axis, ends in enumerate(ranges))
        # Gaps often vanish where variables are equal.
        low, high = ranges[:, 0].max(), ranges[:, 1].min()
        shared = self._landmark(0, low, high) if low < high and (self.whole == self.whole[0]).all() else None
        return self._try_contact(point) and (shared is None or self._try_contact((shared,) * len(box)))

    def _try_contact(self, point: tuple[Expr, ...]) -> bool:
        claim = self.claim
        if point in self.tried:
            return True
        self.tried.add(point)
        found = enclose(claim.tape, [end_enclosure(coordinate) for coordinate in point])
        low, high = found[claim.output]
        if not (is_bounded((low, high)) and low <= 0 <= high) or any(found[place][1] < 0 for place in self.outputs[1:]):
            return True
        if claim.strict and not claim.region.constraints and not claim.region.excludes(point):
            raise LooksFalse
        claim.contact = point
        settled = neighbourhood(claim, point) if len(self.safe) < _MOST_CONTACTS else None
        if settled:
            self.safe.append(np.array([float_ends(side[::-1])[::-1] for side in settled[0]]))
            self.premises.append(settled[1])
        return settled is not None

    def _landmark(self, axis: int, low: float, high: float) -> Expr:
        variable, (start, end) = self.claim.region.variables[axis], self.inner[axis]
        if low <= start or high >= end:
            return variable.low if low <= start else variable.high
        found = landmarks(float(low), float(high), irrational=high - low < self.widths[axis, 0] / 512)
        return found[0] if found else variable.low  # There is none where a reciprocal overflows.


def _attains_least(claim: Claim) -> bool:
    """Whether the gap is continuous on a closed region."""
    region = claim.region
    if any(step.op in JUMPS for step in claim.tape.steps):
        return False
    is_open = any(v.low_open or v.high_open for v in region.variables) or any(s.strict for s in region.constraints)
    if not is_open and not (region.constraints and claim.tape.partial):
        return True
    # With every step bounded on the box, each is continuous there, once square roots are extended by 0.
    return all(map(is_bounded, claim.enclosures)) and all(step.op != "special" for step in claim.tape.steps)


def _centres(boxes: Any, slopes: Any, usable: Any) -> Any:
    """Baumann's centre, which gives the mean-value form its best lower bound. Any point of the box would be sound."""
    lows, highs = boxes[:, 0], boxes[:, 1]
    share = np.where(usable, slopes[:, 0] / (slopes[:, 0] - slopes[:, 1]), 0.5)
    return np.fmin(np.fmax(lows + share * (highs - lows), lows), highs)


def _mean_value(value: Ends, slopes: Any, offsets: Any) -> Ends:
    return total(np.concatenate([value[None], product(slopes, offsets)]), weighted([1.0] * (len(slopes) + 1)))


def _finite(values: Any) -> Any:
    return np.where(np.isfinite(values), values, 0.0)


def _lagrangian(values: list[Ends], slopes: Any, boxes: Any, inside: Any) -> tuple[Ends, Any]:
    """The gap less multiples of the constraints: at most the gap where they hold, for any multipliers >= 0.

    Least squares picks those that make it flattest, and keeps small the ones of constraints with room to spare.
    """
    scaled = _finite(slopes.sum(axis=2) * (boxes[:, 1] - boxes[:, 0]) / 4)
    target, normals = scaled[0], scaled[1:]
    spare = _finite(np.maximum([value[0] for value in values[1:]], 0))
    multipliers = np.zeros_like(spare)
    norms = (normals**2).sum(axis=1) + spare**2 / 4
    for _ in range(1 if len(normals) == 1 else 6):
        for k, normal in enumerate(normals):
            target = target + multipliers[k] * normal
            multipliers[k] = np.where((norms[k] > 0) & ~inside, np.fmax((target * normal).sum(axis=0) / norms[k], 0), 0)
            target = target - multipliers[k] * normal
    value, slope = values[0], slopes[0]
    for multiplier, constraint, normal in zip(multipliers, values[1:], slopes[1:], strict=True):
        value = outwards(value - outwards(multiplier * constraint)[::-1])
        slope = outwards(slope - outwards(multiplier * normal)[:, ::-1])
    return value, slope


def _relative_widths(boxes: Any, whole_widths: Any) -> Any:
    return np.fmax((boxes[:, 1] - boxes[:, 0]) / whole_widths, 0.0)


def _smears(boxes: Any, slope: Any, normals: Any, inside: Any, whole_widths: Any) -> Any:
    """Each variable's share in the width of the bounds. Where slopes are not finite, its relative width."""
    widths = boxes[:, 1] - boxes[:, 0]
    smears = np.abs(slope).max(axis=1) * widths
    if len(normals):
        shares = np.abs(normals).max(axis=2) * widths
        blurred = _finite(shares / shares.sum(axis=1, keepdims=True)).mean(axis=0)
        smears = smears / smears.sum(axis=0) + np.where(inside, 0, blurred / 2)
    relative = _relative_widths(boxes, whole_widths)
    return np.where(np.isfinite(smears).all(axis=0), smears, relative) * (relative > _NARROWEST)
