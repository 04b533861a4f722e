"""Sentences, words and lemmas."""
