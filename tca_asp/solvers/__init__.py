"""One door each to clingo, python-sat and HiGHS, and the ASP text that clingo gets."""
