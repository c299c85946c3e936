"""`research-lint report`: what can be relied on in each topic. It uses no network."""
