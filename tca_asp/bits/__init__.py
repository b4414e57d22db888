"""Sets as bits, sparse matrices, partitions and the derivation operators."""
