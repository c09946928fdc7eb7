"""The pictures on the Compare page."""
