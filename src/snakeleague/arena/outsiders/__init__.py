"""Players that are sent requests: servers, Python files and Python callables."""
