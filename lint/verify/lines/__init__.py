"""Compares the lines that notes cite with what those lines held when they were cited."""
