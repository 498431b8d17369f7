"""Several variables: branch and bound over arrays of boxes, with mean-value forms and monotonicity.

Boxes are an array of shape (variables, 2, count).
"""

from typing import Any

import numpy as np

from ...language.tree import Expr
from ..proof import Proof
from .arrays import Ends, Program, float_ends, outwards, product
from .claims import Claim, LooksFalse, end_enclosure
from .gradients import gradient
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
        own = claim.about(claim.gap)  # Derivatives go on a tape of their own.
        self.outputs = [own.tape.places[gap] for gap, _ in (claim.sign, *region.constraints)]
        self.value_steps = len(own.tape.steps)
        self.gradients = [gradient(own.tape, output) for output in self.outputs]
        self.program = Program(own.tape)
        self.whole = np.array([float_ends(side) for side in region.box])
        # Each true end lies between the outer float and the inner one.
        self.inner = np.array(
            [(float_ends(end_enclosure(v.low))[1], float_ends(end_enclosure(v.high))[0]) for v in region.variables]
        )
        self.widths = self.whole[:, 1:] - self.whole[:, :1]
        self.attains_least = _attains_least(claim)
        self.tried: set[tuple[Expr, ...]] = set()
        self.safe: list[Any] = []
        self.premises: list[Proof] = []

    def run(self) -> Proof | None:
        if not np.isfinite(self.widths).all() or self._has_singular_face():
            return None
        pending, examined, rounds = [self._split(self.whole[:, :, None], np.ones_like(self.widths))], 0, 0
        while pending:
            boxes = pending.pop()
            if boxes.shape[2] > _BATCH:
                pending.append(boxes[:, :, _BATCH:])
                boxes = boxes[:, :, :_BATCH]
            examined, rounds = examined + boxes.shape[2], rounds + 1
            boxes, values, smears = self._pruned(boxes)
            if not len(values):
                continue
            stuck = not smears.any(axis=0).all()
            found = len(self.safe)
            if (rounds >= 3 or stuck) and not self._look_for_contact(boxes[:, :, np.argmin(values)]):
                return None
            if stuck and found == len(self.safe):
                return None
            pending.append(self._split(boxes, smears))
        reason = "by branch and bound on {} boxes" + (", and near where it vanishes:" if self.premises else "")
        return self.claim.proof("boxes", reason, examined, premises=self.premises)

    def _has_singular_face(self) -> bool:
        """Whether the enclosure has no lower bound on a face, as for x*log(x) at 0: no splitting mends that."""
        claim = self.claim
        if claim.region.constraints or claim.enclosures[claim.output][0].is_finite():
            return False
        count = len(self.whole)
        points = (self.whole[:, :1] + 0.4 * self.widths).repeat(2 * count, axis=1)
        points[np.arange(count).repeat(2), np.arange(2 * count)] = self.whole.ravel()
        found = self.program.run(np.stack([points, points], axis=1), self.value_steps)
        return not (found[self.outputs[0]][0] > -np.inf).all()

    def _pruned(self, boxes: Any) -> tuple[Any, Any, Any]:
        """The boxes that are left, perhaps flattened; a value in each; and how much each variable matters there."""
        follows = self.claim.sign.follows_from
        found = self.program.run(boxes, len(self.program.steps))
        self.claim.budget.spend(len(boxes) * len(self.outputs) * (10 + boxes.shape[2] / 20))
        done = follows(found[self.outputs[0]][0])
        for safe in self.safe:
            done |= ((safe[:, :1] <= boxes[:, 0]) & (boxes[:, 1] <= safe[:, 1:])).all(axis=0)
        inside = np.ones_like(done)
        for output in self.outputs[1:]:
            done |= found[output][1] < 0
            inside &= found[output][0] > 0
        slopes = np.array([[found[place] for place in places] for places in self.gradients])
        smooth = np.isfinite(slopes).all(axis=(0, 1, 2)) & np.isfinite(found[self.outputs[0]]).all(axis=0)
        boxes, downhill = self._flattened(boxes, slopes[0], smooth & inside)
        kept = ~(done | downhill)
        boxes, slopes, smooth, inside = boxes[..., kept], slopes[..., kept], smooth[kept], inside[kept]
        if not len(smooth):
            return boxes, smooth, boxes[:, 0]
        centres = _centres(boxes, slopes[0], smooth & inside)
        found = self.program.run(np.stack([centres, centres], axis=1), self.value_steps)
        values = [found[output] for output in self.outputs]
        if np.all([values[0][1] < 0, *(value[0] > 0 for value in values[1:])], axis=0).any():
            raise LooksFalse
        offsets = outwards(boxes - centres[:, None])
        value, slope = _lagrangian(values, slopes, boxes, inside) if len(values) > 1 else (values[0], slopes[0])
        done = follows(_mean_value(value, slope, offsets)[0])
        for constraint, its_slope in zip(values[1:], slopes[1:], strict=True):
            done |= _mean_value(constraint, its_slope, offsets)[1] < 0
        kept = ~(done & smooth)
        smears = _smears(boxes, slope, slopes[1:], inside, self.widths)
        return boxes[..., kept], np.nan_to_num(value[1], nan=np.inf)[kept], smears[:, kept]

    def _flattened(self, boxes: Any, slopes: Any, free: Any) -> tuple[Any, Any]:
        """Where the gap is strictly monotone, only the lower face matters.

        If the gap attains a least value on the region, it is not on such a face, unless the region ends there.
        """
        rises, falls = (slopes[:, 0] > 0) & free, (slopes[:, 1] < 0) & free
        lows, highs = boxes[:, 0], boxes[:, 1]
        start, end = self.inner[:, :1], self.inner[:, 1:]
        downhill = ((rises & (lows > start)) | (falls & (highs < end))).any(axis=0) & self.attains_least
        new_lows = np.where(falls, np.clip(end, lows, highs), lows)
        new_highs = np.where(rises, np.clip(start, lows, highs), highs)
        return np.stack([new_lows, new_highs], axis=1), downhill

    def _split(self, boxes: Any, smears: Any) -> Any:
        """Halves each box where that matters most, and again while there are too few to be worth a pass."""
        while True:
            each, axes = np.arange(boxes.shape[2]), smears.argmax(axis=0)
            middles = (boxes[axes, 0, each] + boxes[axes, 1, each]) / 2
            smears[axes, each] /= 2
            boxes, smears = boxes.repeat(2, axis=2), smears.repeat(2, axis=1)
            boxes[axes, 1, 2 * each] = boxes[axes, 0, 2 * each + 1] = middles
            if boxes.shape[2] >= self.program.worth_a_pass:
                return boxes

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
        return landmarks(float(low), float(high), irrational=high - low < self.widths[axis, 0] / 512)[0]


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
    share = np.where(usable, slopes[:, 0] / (slopes[:, 0] - slopes[:, 1]), 0.5)
    share = np.where(np.isfinite(share), share, 0.5)
    return np.clip(boxes[:, 0] + share * (boxes[:, 1] - boxes[:, 0]), boxes[:, 0], boxes[:, 1])


def _mean_value(value: Ends, slopes: Any, offsets: Any) -> Ends:
    for slope, offset in zip(slopes, offsets, strict=True):
        value = outwards(value + product(slope, offset))
    return value


def _lagrangian(values: list[Ends], slopes: Any, boxes: Any, inside: Any) -> tuple[Ends, Any]:
    """The gap less multiples of the constraints: at most the gap where they hold, for any multipliers >= 0.

    Least squares picks those that make it flattest, and keeps small the ones of constraints with room to spare.
    """
    scaled = np.nan_to_num(slopes.sum(axis=2) * (boxes[:, 1] - boxes[:, 0]) / 4, posinf=0, neginf=0)
    target, normals = scaled[0], scaled[1:]
    spare = np.nan_to_num(np.maximum([value[0] for value in values[1:]], 0), posinf=0)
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


def _smears(boxes: Any, slope: Any, normals: Any, inside: Any, whole_widths: Any) -> Any:
    """Each variable's share in the width of the bounds. Where slopes are not finite, its relative width."""
    widths = boxes[:, 1] - boxes[:, 0]
    smears = np.abs(slope).max(axis=1) * widths
    if len(normals):
        shares = np.abs(normals).max(axis=2) * widths
        blurred = np.nan_to_num(shares / shares.sum(axis=1, keepdims=True)).mean(axis=0)
        smears = smears / smears.sum(axis=0) + np.where(inside, 0, blurred / 2)
    relative = np.nan_to_num(widths / whole_widths)
    return np.where(np.isfinite(smears).all(axis=0), smears, relative) * (relative > _NARROWEST)
