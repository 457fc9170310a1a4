"""A reviewer's decisions."""
