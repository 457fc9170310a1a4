"""Phrase vectors from a pretrained model."""
