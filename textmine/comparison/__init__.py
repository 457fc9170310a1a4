"""What sets groups of documents apart, and what changes over time."""
