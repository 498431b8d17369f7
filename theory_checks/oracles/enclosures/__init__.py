"""Rigorous evaluation of trees."""

from ...numerics.values import Infinite, Undecided, Undefined, Value
from .decision import decide, enclosure
from .point import Evaluator, Point

__all__ = ["Evaluator", "Infinite", "Point", "Undecided", "Undefined", "Value", "decide", "enclosure"]
