"""Names such as `e4`, for the spaces of a grid that a hint calls `lettered`."""

from rulesrun.dsl import ir
from rulesrun.dsl.ir.drawing import column_letters


def lettered_spaces(rules: ir.Rules, area: ir.Area) -> dict[int, tuple[str, str]]:
    """Each space's column as letters, and its row counted from the bottom. Empty unless the grid is lettered."""
    if not rules.drawing.has_pattern(area.name, "lettered"):
        return {}
    rows, spaces = len(area.cells) // area.columns, rules.board.spaces
    cells = (cell for cell in area.cells if cell is not None)
    return {cell: (column_letters(spaces[cell].column), str(rows + 1 - spaces[cell].row)) for cell in cells}
