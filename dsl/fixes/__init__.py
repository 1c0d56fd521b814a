"""Leads from a diagnostic to its correction: proposes fixes, tries them out, and traces a base's fault to a variant."""
