"""Decides which findings the user sees."""
