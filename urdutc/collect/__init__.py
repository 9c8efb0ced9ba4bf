"""Everything that touches the network. Needs the `collect` extra."""
