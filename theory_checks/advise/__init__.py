"""What to do after a verdict: repairs for a refuted statement, the slack of a true one, and audits of the checks."""
