"""Turns a run into Plotly figures and words. Nothing here learns or knows about Streamlit."""
