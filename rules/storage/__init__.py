"""R1 to R7: where research is stored."""
