"""Solvers for the penalised objective RSS + λ₁‖w‖₁ + λ₂‖w‖² (chapters 12 to 14).

``training`` is the way in. ``problem`` centres and scales the data, by way of ``moments`` when
they are tall, and ``gram`` holds what is left of the RSS. ``path`` hands each λ to ``ridge`` (with
its ``spectrum``), ``pivoting`` or ``active_set``, and ``optimality`` says when an answer is right.
Nothing here checks its input: the estimators do.
"""
