"""Gives a step its outcome. Only a theorem of the kernel makes it follow."""
