"""Functions that return a Plotly figure."""
