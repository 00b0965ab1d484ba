"""The real clinic, for `streamlit run dashboard/app.py`. `cogvox serve` starts the same app."""

import streamlit as st

from core.settings import read_settings
from dashboard.main import main
from dashboard.server.launch import app_parts, apply_config, real_clinic

apply_config()
# Streamlit looks for this very call in the script.
app = st.App(main, **app_parts(real_clinic(read_settings())))
