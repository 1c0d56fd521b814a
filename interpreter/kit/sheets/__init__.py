"""Lays the rules, the board and the parts out on sheets of paper."""
