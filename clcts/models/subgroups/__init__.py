"""The functions of sub-groups."""
