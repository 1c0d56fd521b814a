"""Exit statuses other than 0 for success, 1 for an error, and Click's 2 for wrong usage."""

INTERRUPTED = 130  # After Ctrl-C.
