"""Reads CSV, TSV, xlsx and ods files, and writes their rows into the rules as tables."""
