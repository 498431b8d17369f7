"""The claims of the bundled papers, installed as ``theory_checks.corpus``."""
