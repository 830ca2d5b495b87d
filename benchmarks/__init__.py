"""``linreg`` beside scikit-learn and statsmodels. Run ``python -m benchmarks [area ...]``."""
