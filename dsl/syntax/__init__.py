"""Rule text to a syntax tree: reading files, the lexer, the parser, error recovery and the formatter."""
