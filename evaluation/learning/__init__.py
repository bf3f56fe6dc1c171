"""Training the learned extractor on a release, and applying it."""
