"""The language server: diagnostics, completion, hover, definitions, colours and formatting for editors."""
