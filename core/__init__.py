"""RadRisk's logic, from a file to a worklist. Nothing here imports Streamlit."""
