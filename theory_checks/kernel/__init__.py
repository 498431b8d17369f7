"""The kernel: the only code that makes a ``Theorem``. docs/kernel.md lists its rules."""
