"""Rigorous evaluation of trees."""

from .decision import decide, enclosure
from .point import Evaluator, Point
from .values import Infinite, Undecided, Undefined, Value

__all__ = ["Evaluator", "Infinite", "Point", "Undecided", "Undefined", "Value", "decide", "enclosure"]
