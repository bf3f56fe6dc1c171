"""Seeded resampling that agreement, releases and scoring share. No Django."""
