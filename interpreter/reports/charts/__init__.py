"""Matplotlib charts for reports and sweeps."""
