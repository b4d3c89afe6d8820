"""The worked studies' pages, written from small made-up studies instead of the corpora."""

import re
from dataclasses import dataclass

import pandas as pd
import pytest

from scripts.worked import films, novel, roles, speeches
from scripts.worked.workspace import Workspace
from spacy_power.study import Study

pytestmark = pytest.mark.slow
IN_CONTEXT = dict.fromkeys(films.DIMENSIONS[1::2], (0.5, -0.5))


@dataclass(frozen=True)
class MadeUp(Workspace):
    study: Study | None = None

    def fetch(self, name):
        (lexicon := self.work / "lexicon.csv").write_text("verb,power\narrest,agent\nfear,theme\n")
        return lexicon

    def analyze(self, name, source, **options):
        return self.study


def page(folder, name):
    text = (folder / "worked" / f"{name}.md").read_text(encoding="utf-8")
    assert all((folder / "worked" / image).is_file() for image in re.findall(r"\]\((\S+\.png)\)", text))
    assert not re.search(r"\bnan\b", text)
    return text


def test_the_novel_page_follows_the_result(make, tmp_path):
    clauses = [("she|Ann", "arrest", "he|Bob"), ("he|Bob", "fear", "she|Ann"), ("he|Bob", "arrest", "she|Ann")]
    traits = {"Ann": {"pronouns": "she"}, "Bob": {"pronouns": "he"}}
    study = make({"book": [(*each, IN_CONTEXT) for each in clauses] * 20}, traits=traits, dimensions=films.DIMENSIONS)
    novel.run(MadeUp("", tmp_path, tmp_path, study=study))
    text = page(tmp_path, "pride-and-prejudice")
    assert "| she | 60 | 20 | 33% | 67% |" in text
    assert "as a rate the finding reverses" in text


def test_the_films_page_follows_the_result(make, tmp_path):
    clauses = [("Bob", "arrest", "Ann", IN_CONTEXT)] * 3 + [("Ann", "arrest", "Bob", IN_CONTEXT)] * 2
    traits = {"Ann": {"pronouns": "she"}, "Bob": {"pronouns": "he"}}
    study = make({str(n): clauses for n in range(20)}, traits=traits, dimensions=films.DIMENSIONS)
    films.run(MadeUp("", tmp_path, tmp_path, study=study))
    assert "`power`: women have less without controls, and there is no clear" in page(tmp_path, "films")


def test_the_role_page_follows_the_result(make, tmp_path):
    columns = {"high_name": ("text", ["Ann"] * 12), "low_name": ("text", ["Bob"] * 12)}
    study = make({str(n): [("Ann", "arrest", "Bob"), ("Bob", "fear", "Ann")] for n in range(12)}, columns=columns)
    pd.DataFrame({"text": ["Already written."]}).to_csv(tmp_path / "stories.csv")
    roles.run(MadeUp("", tmp_path, tmp_path, study=study), tmp_path / "no paper")
    assert "This agrees with the paper" in page(tmp_path, "role-pairs")


def test_the_speeches_page_follows_the_result(make, tmp_path):
    clauses = [("ICE", "arrest", "immigrants"), ("Congress", "help", "workers"), ("workers", "meet", "Congress")]
    columns = {"year": ("integer", list(range(1990, 2010))), "party": ("text", ["Democratic", "Republican"] * 10)}
    scored = [(*each, IN_CONTEXT) for each in clauses]
    study = make({str(n): scored * 2 for n in range(20)}, columns=columns, dimensions=films.DIMENSIONS)
    speeches.run(Workspace("", tmp_path, tmp_path), study)
    assert "Immigrants minus immigration services is \N{MINUS SIGN}2.00" in page(tmp_path, "immigration")
