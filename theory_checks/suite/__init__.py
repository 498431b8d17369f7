"""Papers and their claims: collecting them, checking them in workers, and holding the results against the lock."""

from time import time

LOADED_AT = time()
"""Every way to a check passes through here, so none of the code that it runs was loaded much earlier."""
