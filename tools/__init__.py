"""What development needs beside the tests. Run a tool with `./dev python -m tools.FOLDER.NAME`."""
