"""Moved to languages/english_words.py."""

from textmine.languages.english_words import known_words, lemmatize

__all__ = ["known_words", "lemmatize"]
