name: tracevic
description: Suggests a Fixes trailer for each commit whose cause can be named with confidence
inputs:
  commits:
    description: A commit, or a range A..B. By default the pull request's commits, or else HEAD.
    default: ${{ github.event.pull_request && format('{0}..{1}', github.event.pull_request.base.sha, github.event.pull_request.head.sha) || 'HEAD' }}
  min-probability:
    description: The least probability for a suggestion, from 0 to 1
    default: "0.9"
outputs:
  trailers:
    description: A line for each suggestion, with the commit's id and then its trailer
    value: ${{ steps.suggest.outputs.trailers }}
runs:
  using: composite
  steps:
    - name: Build tracevic, unless it is installed
      shell: bash
      run: |
        if ! command -v tracevic >/dev/null; then
          make -C "$GITHUB_ACTION_PATH"
          echo "$GITHUB_ACTION_PATH/build" >>"$GITHUB_PATH"
        fi
    - id: suggest
      shell: bash
      env:
        COMMITS: ${{ inputs.commits }}
        MIN_PROBABILITY: ${{ inputs.min-probability }}
      run: '"$GITHUB_ACTION_PATH/scripts/suggest-trailers" "$COMMITS" "$MIN_PROBABILITY"'
