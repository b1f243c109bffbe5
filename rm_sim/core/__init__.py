"""The contract between the world and its actors, shared by every system and runner."""
