"""One module for each file format. Its `FORMAT` record is all that the rest of the package knows.

Every module here is imported whenever a file is read, so each imports its library only on use.
"""
