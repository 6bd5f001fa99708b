# A GitHub workflow that suggests Fixes: trailers for a pull request. In another repository, `uses` names this one
# and a commit of it in place of "./".
name: Suggest trailers
on: pull_request
permissions:
  contents: read
jobs:
  trailers:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - id: tracevic
        uses: ./
        with:
          min-probability: "0.9"
      - if: steps.tracevic.outputs.trailers != ''
        run: echo "See the job's summary for suggested trailers."
