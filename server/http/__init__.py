"""HTTP: routes, the checks that every request passes, problems, and the pages."""
