"""Label the project's own examples, which are complete for events, names and people."""

from __future__ import annotations

from spacy_power.frames.tree import Tree
from spacy_power.reader.heads import MODALITIES, ROLES
from spacy_power.training.examples import Example
from spacy_power.training.reader.marked import Marked, stances


def mark_example(example: Example, tree: Tree) -> Marked:
    """Return an example's labels. Where a noun's phrase begins, and its case, are left to the treebanks."""
    marked = Marked("own", example.text)
    marked.otherwise = {"trigger": [""], "form": ["", "NOUN", "PRONOUN"]}

    def last(end: int) -> int:
        """The full stop of "Sr." may be a word of its own, and is not the name's last."""
        return end - 1 - (example.text[end - 1] == ".")

    for event in example.events:
        trigger = event.place[0]
        modality = next((each for each in reversed(MODALITIES) if each in event.marks), "actual")
        marked.tags["trigger"][trigger] = (
            [""] if "predicate" in event.marks else event.marks & {"noun", "state"} or ["verb"]
        )
        marked.tags["stance"][trigger] = stances([modality], ["negated" in event.marks])
        for role in ROLES:
            marked.link(role, trigger, [last(part.place[1]) for part in event.parts if part.role == role])
        for part in event.parts:
            marked.tags["form"][last(part.place[1])] = ["NOUN", "PRONOUN"]
            marked.tags["kind"][last(part.place[1])] = ["thing", "place"]
    for word in tree.words:
        if word.pos == "NOUN" and word.dep != "compound":
            marked.tags["kind"][word.end - 1] = ["thing", "place"]
    for _, end in example.names:
        marked.tags["kind"][last(end)] = ["thing", "place"]
    for event in (event for event in example.events if "predicate" in event.marks):
        marked.tags["kind"][event.place[1] - 1] = ["person", "group"]
    for kind, places in example.entities:
        marked.entity(mentions := [last(end) for _, end in places])
        marked.tags["kind"] |= dict.fromkeys(mentions, (kind,))
        marked.tags["form"] |= dict.fromkeys(mentions, ("NOUN", "PRONOUN"))
    for start, end in example.names:
        marked.tags["form"] |= {
            word.start: [""] for word in tree.words if start <= word.start < end and word.end <= last(end)
        }
        marked.tags["form"][last(end)] = ["NAME"]
        marked.link("first", last(end), [start])
    return marked
