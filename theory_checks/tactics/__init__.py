"""The search for proofs. Nothing here is trusted: a fault can cost a proof, and cannot make one."""
