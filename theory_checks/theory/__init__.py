"""Data: one record for each function, and the lemmas. All of it is trusted, and tested against Arb."""
