"""The protocol of Hindocha et al. (2022)."""
