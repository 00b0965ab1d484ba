"""What the browser talks to besides Streamlit: the guard, and the routes that carry audio."""
