"""One machine shared by a class: rooms for the Labs, and a line for heavy work."""
