"""Patients, visits, jobs and their database."""
