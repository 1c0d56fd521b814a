"""The sizes past which a rule file is refused. docs/limits.md lists them for authors."""

FILE_CHARACTERS = 200_000
LINE_TOKENS = 20_000
NAME_CHARACTERS = 100
BLOCK_DEPTH = 24
NESTING = 100
CASES = 60  # In one list of cases, where each lies inside the one before.
VARIANT_DEPTH = 32
ERRORS = 50

PLAYERS = 16
SPACES = 4_096
PIECES = 4_096
DICE = 16  # In one handful.
REMEMBERED_TURNS = 128  # How far back `this position has occurred` looks.
CARDS = 512
OUTCOMES = 4_096
FAMILY = 100  # Piles or counters that one line declares, for each player.

IMAGES = 200
IMAGE_BYTES = 10_000_000  # Of one image's file, and of all a game's images once they are made small.
IMAGE_PIXELS = 30_000_000
IMAGE_SIDE = 256  # In pixels. A larger image is shrunk to this.

SHEET_BYTES = 5_000_000
SHEET_UNPACKED_BYTES = 20_000_000  # Of a workbook, which is a zip archive.
SHEET_ROWS = 5_000
SHEET_CELLS = 250_000  # Empty ones too, up to the last row and column in use.

LARGEST_NUMBER = 2**31 - 1

LINKS = 200_000
PLACED_CELLS = 500_000  # The squares of every shape, each way round, times the spaces of the board.
NAMED_LINKS = 4_096  # On a board whose rules speak of links as things.
SCRIPT_DEPTH = 80  # Blocks, choices, values, definitions and procedures, each inside the last.
SCRIPT_SIZE = 100_000  # Statements and values in one script, with its definitions and procedures written out.
