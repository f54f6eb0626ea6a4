"""How the models are doing: scores, learning curves, explanations and the published study."""
