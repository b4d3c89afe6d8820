"""Small studies written out by hand, with no parser."""

from dataclasses import replace

from spacy_power.store.stored import StoredStudy
from spacy_power.study import Study

POWER = {"arrest": 1.0, "help": 1.0, "fear": -1.0, "meet": 0.0}
AGENCY = {"arrest": 1.0, "help": 1.0, "fear": -1.0, "meet": 0.0, "run": 1.0}
PRONOUNS = {"she", "he", "they", "I"}


def document(doc_id, clauses, traits):
    """Write out clauses such as ("police", "arrest", "they|migrants", {"in_quote": True}), 100 tokens apart.

    The extras are the events' columns, and the agent's `usage` and `descriptor`. A pair is the agent's and the theme's.
    """
    ids, mentions, events, text = {}, [], [], ""
    for frame_id, (agent, verb, theme, *extra) in enumerate(clauses):
        extra = dict(*extra)
        use = {key: extra.pop(key) for key in ("usage", "descriptor") if key in extra}
        roles = {"agent": agent, extra.pop("second", "theme"): theme} if theme else {"agent": agent}
        words = {role: (who.split("|")[0], who.split("|")[-1]) for role, who in roles.items()}
        sentence = " ".join([words["agent"][0], verb, *(wording for wording, _ in list(words.values())[1:])]) + "."
        for _, name in words.values():
            ids.setdefault(name, len(ids))
        for role, (wording, name) in words.items():
            start = len(text) + (0 if role == "agent" else len(sentence) - len(wording) - 1)
            place = {"doc_id": doc_id, "local_id": ids[name], "start_char": start, "end_char": start + len(wording)}
            named_by = "pronoun" if name in PRONOUNS else "name" if name[0].isupper() else "noun"
            form = "PRONOUN" if wording in PRONOUNS else "NAME" if wording[0].isupper() else "NOUN"
            entity = {"local_name": name, "kind": "person", "named_by": named_by, "narrator": name == "I"}
            base_name, _, number = name.removesuffix(")").partition(" (")
            entity |= {"base_name": base_name, "namesake": int(number or 1) - 1, "in_cast": False}
            members = [ids[member] for member in name.split(" and ")] if " and " in name else []
            head = wording.split(" of ")[0].split()[-1]
            described = {"text": wording, "wording": wording, "head": head, "form": form, "members": members}
            described |= {"sentence_id": frame_id, "usage": "reference", **(use if role == "agent" else {})}
            mentions.append({**place, **entity, **described, **traits.get(name, {})})
            verb_start = len(text) + len(words["agent"][0]) + 1
            scored = "theme" in roles and verb in POWER and not extra.get("negated")
            events.append(
                {
                    **place,
                    **{"frame_id": frame_id, "role": role, "predicate": verb, "verb": verb, "token": 100 * frame_id},
                    **{"verb_start": verb_start, "verb_end": verb_start + len(verb), "mention": wording},
                    **{"sentence": sentence, "sentence_id": frame_id, "sentence_start": len(text)},
                    **{"sentence_end": len(text) + len(sentence), "trigger": "verb", "section": 0},
                    **dict.fromkeys(("passive", "negated", "reflexive", "in_quote"), False),
                    **{"has_theme": "theme" in roles, "modality": "actual", "source": "trained"},
                    "power": (POWER[verb] if role == "agent" else 0.0 - POWER[verb]) if scored else None,
                    "agency": AGENCY.get(verb) if role == "agent" and not extra.get("negated") else None,
                    "counterparts": [ids[other] for side, (_, other) in words.items() if side != role],
                    "counterpart_kind": "entity" if theme else "unstated",
                    **{
                        key: value[role != "agent"] if isinstance(value, tuple) else value
                        for key, value in extra.items()
                    },
                }
            )
        text += sentence + " "
    row = {"doc_id": doc_id, "text": text, "n_tokens": 100 * len(clauses), "n_sentences": len(clauses)}
    return row, mentions, events


def make_study(documents, groups=None, *, columns=None, traits=None, dimensions=("power", "agency")):
    """Build a study with a part for each document. `columns` maps a name to its type and its values."""
    columns = columns or {}
    types = {name: kind for name, (kind, _) in columns.items()}
    parts = []
    for number, (doc_id, clauses) in enumerate(documents.items()):
        row, mentions, events = document(doc_id, clauses, traits or {})
        row |= {name: values[number] for name, (_, values) in columns.items()}
        parts.append(
            StoredStudy.from_rows(
                {"documents": [row], "mentions": mentions, "events": events}, metadata=types, dimensions=dimensions
            )
        )
    return Study(replace(parts[0], sources=[part.sources[0] for part in parts]), groups)
