"""What is known about each language, and which spellings are one word."""
