"""A module for each family of file formats. The rest of the package knows its `Format` records.

Every module here is imported whenever a file is read, so each imports its library only on use.
"""
