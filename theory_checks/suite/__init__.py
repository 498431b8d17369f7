"""Papers and their claims: collecting them, checking them in workers, and holding the results against the lock."""
