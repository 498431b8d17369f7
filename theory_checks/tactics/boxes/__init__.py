"""Tactics for an order between real functions of bounded variables."""
