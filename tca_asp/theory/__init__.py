"""The theory layer: concepts, implications, rules, approximations, reducts and trends."""
