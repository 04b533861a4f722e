"""metaverb inside other frameworks."""
