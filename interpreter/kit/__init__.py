"""`kit`: everything that is needed to play a game on a table, as sheets to print or as a picture of each part."""
