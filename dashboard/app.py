"""The real clinic, for `streamlit run dashboard/app.py`. `cogvox serve` starts the same app."""

import streamlit as st

from core.settings import Settings
from dashboard.main import main
from dashboard.server.launch import Launch, app_parts, apply_config, open_clinic

apply_config()
# Streamlit looks for this very call in the script.
app = st.App(main, **app_parts(Launch(open_clinic(Settings()))))
