# Runs the action on this project's own pipeline. In another repository, `uses` is OWNER/leakcheck@REV.
name: leakcheck

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read
  security-events: write

jobs:
  leakcheck:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: ./
        with:
          paths: leakcheck/reference
          args: --fail-on error
          sarif-file: leakcheck.sarif
      - if: ${{ !cancelled() && hashFiles('leakcheck.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: leakcheck.sarif
