"""Writers of the tables and docs that the repository keeps."""
