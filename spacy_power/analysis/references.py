"""The works that a study cites."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple


class Reference(NamedTuple):
    """A work to cite, with its BibTeX fields."""

    key: str
    kind: str
    cited_as: str
    fields: Mapping[str, str]

    def bibtex(self) -> str:
        """Write the entry."""
        fields = {**self.fields, "title": "{" + self.fields["title"] + "}"}
        lines = [f"  {name} = {{{value.replace('_', chr(92) + '_')}}}," for name, value in fields.items()]
        return "\n".join([f"@{self.kind}{{{self.key},", *lines, "}\n"])

    def plain(self) -> str:
        """Write the entry for people."""
        fields = self.fields
        authors = fields["author"].strip("{}").replace(" and ", ", ")
        parts = [authors, fields.get("year"), fields["title"], *map(fields.get, ("booktitle", "journal", "note"))]
        return ". ".join(filter(None, parts)) + "."


def _paper(key: str, cited_as: str, author: str, title: str, booktitle: str) -> Reference:
    year = cited_as[-4:]
    return Reference(
        key, "inproceedings", cited_as, {"author": author, "title": title, "booktitle": booktitle, "year": year}
    )


SAP = _paper(
    "sap2017connotation",
    "Sap et al., 2017",
    "Maarten Sap and Marcella Cindy Prasettio and Ari Holtzman and Hannah Rashkin and Yejin Choi",
    "Connotation Frames of Power and Agency in Modern Films",
    "Proceedings of the 2017 Conference on Empirical Methods in Natural Language Processing",
)
RASHKIN = _paper(
    "rashkin2016connotation",
    "Rashkin et al., 2016",
    "Hannah Rashkin and Sameer Singh and Yejin Choi",
    "Connotation Frames: A Data-Driven Investigation",
    "Proceedings of the 54th Annual Meeting of the Association for Computational Linguistics",
)
PROBING = _paper(
    "khanehzar2023probing",
    "Khanehzar et al., 2023",
    "Shima Khanehzar and Trevor Cohn and Gosia Mikolajczak and Lea Frermann",
    "Probing Power by Prompting: Harnessing Pre-trained Language Models for Power Connotation Framing",
    "Proceedings of the 17th Conference of the European Chapter of the Association for Computational Linguistics",
)
RIVETER = _paper(
    "antoniak2023riveter",
    "Antoniak et al., 2023",
    "Maria Antoniak and Anjalie Field and Jimin Mun and Melanie Walsh and Lauren F. Klein and Maarten Sap",
    "Riveter: Measuring Power and Social Dynamics Between Entities",
    "Proceedings of the 61st Annual Meeting of the Association for Computational Linguistics (System Demonstrations)",
)
SPACY = Reference(
    "honnibal2020spacy",
    "misc",
    "Honnibal et al., 2020",
    {
        "author": "Matthew Honnibal and Ines Montani and Sofie Van Landeghem and Adriane Boyd",
        "title": "spaCy: Industrial-strength Natural Language Processing in Python",
        "year": "2020",
    },
)
CLUSTERS = Reference(
    "bell2002bias",
    "article",
    "Bell and McCaffrey, 2002",
    {
        "author": "Robert M. Bell and Daniel F. McCaffrey",
        "title": "Bias Reduction in Standard Errors for Linear Regression with Multi-Stage Samples",
        "journal": "Survey Methodology",
        "year": "2002",
    },
)
CORRECTION = Reference(
    "angelopoulos2023prediction",
    "article",
    "Angelopoulos et al., 2023",
    {
        "author": "Anastasios N. Angelopoulos and Stephen Bates and Clara Fannjiang and Michael I. Jordan and "
        "Tijana Zrnic",
        "title": "Prediction-Powered Inference",
        "journal": "Science",
        "year": "2023",
    },
)
POWER_TUNING = Reference(
    "angelopoulos2023ppi",
    "article",
    "Angelopoulos, Duchi and Zrnic, 2023",
    {
        "author": "Anastasios N. Angelopoulos and John C. Duchi and Tijana Zrnic",
        "title": "PPI++: Efficient Prediction-Powered Inference",
        "journal": "arXiv:2311.01453",
        "year": "2023",
    },
)
_LEXICA = {
    "sap": f"the lexicon of power and agency ({SAP.cited_as})",
    "rashkin": f"the lexicon of sentiment ({RASHKIN.cited_as})",
}


def cite_lexicon(lexicon: Mapping[str, str]) -> str:
    """Name a lexicon, from a scorer's description of it, so that a reader can find the very one."""
    return _LEXICA.get(lexicon["name"], f"the lexicon {lexicon['name']} (MD5 {lexicon['checksum']})")


def cited_in(text: str, version: str) -> list[Reference]:
    """Return this package, and the works that a text cites."""
    title = "spacy_power: Measuring the Power and Agency That a Text Gives Its People"
    fields = {"author": "{The spacy_power developers}", "title": title, "note": f"Version {version}"}
    known = (SPACY, SAP, RASHKIN, PROBING, RIVETER, CLUSTERS, CORRECTION, POWER_TUNING)
    works = [work for work in known if work.cited_as in text]
    return [Reference("spacy_power", "misc", "spacy_power", fields), *works]
