"""From many documents to tables, statistics, figures and a report."""
