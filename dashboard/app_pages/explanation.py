import streamlit as st

st.title("explanation")
