"""Names as users write them, and statements about them."""
