"""The command line: ``arguments``, a file for each command, and what the commands share."""
