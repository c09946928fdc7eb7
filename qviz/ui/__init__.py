"""The Streamlit side: widgets, the player's component, and the server's extra routes."""
