"""Shares one machine among a class: processes that host Labs, and queues for heavy work."""
