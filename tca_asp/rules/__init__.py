"""Decision rules: learning, saving, applying and evaluating them."""
