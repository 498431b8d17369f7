"""What formulas stand for, when no name is declared."""
