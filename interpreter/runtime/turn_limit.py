from .rule_sources import CutShort as CutShort  # MOVED
