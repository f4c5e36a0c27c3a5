name: leakcheck
description: Find resampling and preprocessing leaks in Python scripts and notebooks.
branding:
  icon: droplet
  color: blue

inputs:
  paths:
    description: Files and folders to check, one on each line.
    default: .
  args:
    description: More options for `leakcheck check`, separated by spaces.
    default: ""
  sarif-file:
    description: Also write a SARIF report to this file.
    default: ""
  python-version:
    description: The Python that leakcheck runs on, 3.11 or later. It needn't be the project's.
    default: "3.13"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - id: install
      name: Install leakcheck
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv leakcheck-venv
        bin="$RUNNER_TEMP/leakcheck-venv/bin"
        [ -d "$bin" ] || bin="$RUNNER_TEMP/leakcheck-venv/Scripts"
        "$bin/python" -m pip install --quiet "$GITHUB_ACTION_PATH"
        echo "command=$bin/leakcheck" >> "$GITHUB_OUTPUT"

    # Inputs arrive as variables, so the shell never reads them as code.
    - id: check
      name: Run leakcheck
      shell: bash
      env:
        LEAKCHECK: ${{ steps.install.outputs.command }}
        # Outside the checkout, where a pull request can't supply it.
        LEAKCHECK_CACHE_DIR: ${{ runner.temp }}/leakcheck-cache
        PATHS: ${{ inputs.paths }}
        ARGS: ${{ inputs.args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        set -f
        # shellcheck disable=SC2206
        arguments=($ARGS --)
        while IFS= read -r path; do
          if [ -n "$path" ]; then arguments+=("$path"); fi
        done <<< "$PATHS"
        if [ -n "$SARIF_FILE" ]; then
          "$LEAKCHECK" check --exit-zero --format sarif --output "$SARIF_FILE" "${arguments[@]}"
        fi
        "$LEAKCHECK" check --format github "${arguments[@]}"
