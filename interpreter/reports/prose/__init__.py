"""Words the estimates as sentences and table rows."""
