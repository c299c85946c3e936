"""A topic: the plan, the source index and the verifications around a folder of branch files."""
