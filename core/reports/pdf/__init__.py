"""The report of a visit, as a PDF to sign and file."""
