"""How rules and approximations change as columns come and go."""
