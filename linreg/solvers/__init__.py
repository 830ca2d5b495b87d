"""Solvers for the penalised objective RSS + λ₁‖w‖₁ + λ₂‖w‖² (chapters 12 to 14).

Read ``optimality`` first, which says when an answer is right, and then ``active_set`` and
``ridge``, which find it. Most of the rest only gets to the same answer sooner.

- The way in: ``training`` for fits, and ``k_fold`` and ``leave_one_out`` for their errors.
- The data: ``problem`` centres and scales them, by way of ``moments`` or ``uncentred`` where that
  saves a copy, and ``gram`` holds what is left of the RSS.
- Ridge: ``ridge``, with ``spectrum`` for many or hard fits and ``single_precision`` for one large.
- With λ₁ > 0: ``path`` picks a method. ``screening`` sets most columns aside, ``following`` guesses
  signs from one λ to the next and solves their ``equations``, and ``pivoting`` guesses for every λ
  at once. Each guess is checked, and ``active_set`` takes over where it fails.

Nothing here checks its input: the estimators do.
"""
