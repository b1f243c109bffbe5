"""Reading scenarios from built-in names, users' files and dicts."""
