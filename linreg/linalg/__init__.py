"""The linear algebra of least squares (chapters 4 and 5).

``design`` factorises X, ``rank`` finds its dependent columns, ``refinement`` solves for the
weights, ``extended`` supplies the extra precision for that, and ``shortest`` picks the
minimum-norm solution.
"""
