"""The types and helpers that every other layer uses. It imports none of them."""
