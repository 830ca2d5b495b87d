"""The data and the checks of the assignments. Keep this folder beside the notebook.

The folder is replaced by a clean copy when your work is marked, so editing it gains nothing.
"""
