"""Settings for nbgrader. `make course` copies this file into the marking folder."""

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "linear-regression"
# Outside the marking folder, so that what is handed out has no solution anywhere in it.
c.CourseDirectory.release_directory = "../course"
c.ClearSolutions.code_stub = {"python": 'raise NotImplementedError("Put your code here.")'}
c.ClearSolutions.text_stub = "*Double-click here, and replace this line with your answer.*"
