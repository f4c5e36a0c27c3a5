"""Rewrites that mend findings.

`plan` works out a finding's edits, `mend` keeps those that lint well, and `offers` counts them.
"""
