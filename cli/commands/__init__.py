"""One module for each subcommand, and the options that they share.

`rulesrun --help` imports every command. To keep start-up quick, they import the parser, the interpreter and heavy
libraries inside their functions.
"""
