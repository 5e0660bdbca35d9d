"""Facts become a decision. Pure functions, with the rules that they read beside them."""
