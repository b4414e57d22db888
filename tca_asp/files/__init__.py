"""The file layer: one module per format, to and from the data layer."""
