"""Syntax colouring for editors and for Pygments. This folder is also the VS Code extension."""
