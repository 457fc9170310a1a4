"""Glossaries, thesauri and synonym files."""
