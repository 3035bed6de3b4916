name: shapeproof
description: Annotates the lines of code and of configs that break tensor shapes. On a pull request, reports only what the change broke.

inputs:
  args:
    description: Paths and options for `shapeproof check`, or `--` and a launch command. Quotes group words, and nothing is expanded.
    default: ""
  base:
    description: The branch to compare with. Empty, as it is outside pull requests, for a full check.
    default: ${{ github.base_ref }}
  sarif-file:
    description: Where to write a SARIF report too.
    default: ""
  wheel:
    description: The path or pattern of a wheel to run. Without one, shapeproof is taken from PATH, or else built and cached.
    default: ""

runs:
  using: composite
  steps:
    - id: locate
      name: Locate shapeproof
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/github_action.sh" locate'
      env:
        WHEEL: ${{ inputs.wheel }}

    - id: restore
      if: steps.locate.outputs.cache-key != ''
      uses: actions/cache/restore@v5
      with:
        key: ${{ steps.locate.outputs.cache-key }}
        path: ${{ runner.temp }}/shapeproof

    - name: Build shapeproof
      if: steps.locate.outputs.cache-key != '' && steps.restore.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/github_action.sh" build'

    # Saved before the check, since actions/cache by itself saves nothing in a job that fails.
    - if: steps.locate.outputs.cache-key != '' && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        key: ${{ steps.locate.outputs.cache-key }}
        path: ${{ runner.temp }}/shapeproof

    - name: Check
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/github_action.sh" check'
      env:
        ARGS: ${{ inputs.args }}
        BASE: ${{ inputs.base }}
        SARIF_FILE: ${{ inputs.sarif-file }}
        SHAPEPROOF: ${{ steps.locate.outputs.program }}
