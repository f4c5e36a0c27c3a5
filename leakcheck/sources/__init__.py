"""Finds files, reads their code, and resolves the imports between them."""
