"""What the ending model and the labels show: scores, shares, the published study and the replay."""
