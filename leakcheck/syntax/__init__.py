"""Parses code with LibCST and lowers it to the IR. Only `parser` and what it imports load LibCST."""
