"""The workbench: a local server, and its page, for reviewing and exploring a corpus."""
