"""What the answers show in groups of novels: shares, differences, and the rates of tags."""
