"""Decisions that turn raw answers into gold, without changing the answers."""
