import pandas as pd

from spacy_power.entities.dialogue.model import SpeakerModel
from spacy_power.entities.ranker.resolver import Resolver
from spacy_power.network.weights import Weights
from spacy_power.training.pdnc import Novel
from spacy_power.training.speakers.convert import HEARERS, SPEAKERS, convert_novel
from spacy_power.training.speakers.examples import make_examples
from spacy_power.training.speakers.train import accuracy, train

TURNS = [("Helen", "Did you wait?", " asked Helen."), ("Tom", "I waited,", " said Thomas.")]
TURNS += [("Helen", "I thank you.", ""), ("Tom", "You are late.", "")] * 3


def write_novel(folder):
    text, rows = "Helen   met Thomas.", []
    for speaker, said, tag in TURNS:
        text += '\n\n\n"'
        hearer = "Tom" if speaker == "Helen" else "Helen"
        rows.append([[[len(text), len(text) + len(said)]], speaker, [hearer], [[]], [[]]])
        text += f'{said}"{tag}'
    (folder / "novel_text.txt").write_text(text)
    columns = ["quoteByteSpans", "speaker", "addressees", "mentionTextsList", "mentionEntitiesList"]
    pd.DataFrame(rows, columns=columns).to_csv(folder / "quotation_info.csv")
    pd.DataFrame({"Main Name": ["Helen", "Tom"], "Aliases": [[], ["Thomas"]]}).to_csv(folder / "character_info.csv")


def test_a_model_learns_a_novel_and_is_saved(parser, tmp_path):
    write_novel(tmp_path)
    doc = convert_novel(parser, Novel(tmp_path))
    assert [(span.label_, span.text) for span in doc.spans[SPEAKERS]] == [turn[:2] for turn in TURNS]
    assert doc.spans[HEARERS][0].label_ == "Tom"

    examples = make_examples(doc, Resolver.load("fast"))
    assert examples[0].speakers.sum(axis=1).tolist() == [1] * len(TURNS)
    model = SpeakerModel(Weights(train(examples, n_networks=1, epochs=30).weights.data, "speakers"))
    assert accuracy(model, examples) == {"speakers": 100, "hearers": 100}
