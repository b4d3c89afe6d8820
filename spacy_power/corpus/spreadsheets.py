"""Moved to `spacy_power.files.spreadsheets`."""

from spacy_power.files.spreadsheets import read_sheet, write_csv, write_workbook

__all__ = ["read_sheet", "write_csv", "write_workbook"]
