# A workflow that gives the Action every input, for actionlint.
on: pull_request
jobs:
  shapes:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: ./
        with:
          args: examples --strict
          base: main
          sarif-file: shapeproof.sarif
          wheel: dist/*.whl
