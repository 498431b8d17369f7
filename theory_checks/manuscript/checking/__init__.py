"""Gives a step its outcome.

The kernel proves the step, or the comparisons that ``search`` takes it apart into. The laws, the taking apart and
``congruence.is_plain`` are trusted code outside the kernel.
"""
