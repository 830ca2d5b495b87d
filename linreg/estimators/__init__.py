"""The estimators: each takes data and returns a fit."""
