"""The files that are written beside a stored study."""

FILES = (
    *("report.html", "events.csv", "entities.csv", "pairs.csv", "verb_counts.csv", "coverage.csv"),
    *("group_scores.csv", "wordings.csv", "comparisons.csv"),
    *("scores_by.csv", "comparisons_by.csv", "comparisons_within.csv", "methods.md", "references.bib"),
)
