"""The tools that build, refresh and check the book. They are not part of the package."""
