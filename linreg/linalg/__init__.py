"""The linear algebra of least squares (chapters 4 and 5).

``design`` factorises X by one of the methods in ``factors``, going through it in ``blocks``, and
``rank`` finds its dependent columns. ``refinement`` solves for the weights, ``rounding`` says how
much precision that needs, and ``extended`` supplies it. ``shortest`` picks the minimum-norm
solution, and ``newton`` gives polynomials columns that are far from dependence.
"""
