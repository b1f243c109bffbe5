"""What a run leaves behind, the same from both runners."""
