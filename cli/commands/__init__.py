"""One module for each subcommand, and the options that they share."""
