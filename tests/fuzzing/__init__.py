"""Fuzzes magic blanking, recovery, lowering and the engine. Run `python -m fuzzing --help` in tests/."""
