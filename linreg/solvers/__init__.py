"""Solvers for the penalised objective RSS + λ₁‖w‖₁ + λ₂‖w‖² (chapters 12 to 14).

``problem`` centres and scales the data, by way of ``moments`` when they are tall. ``gram`` holds
what is left of the RSS. ``path`` hands each λ to ``ridge``, ``pivoting`` or ``active_set``, and
``optimality`` says when an answer is right. Nothing here checks its input: the estimators do.
"""
