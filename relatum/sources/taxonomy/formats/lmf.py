"""Wordnets in the Global WordNet Association's XML, WN-LMF. As in WordNet, only nouns count."""

from collections import defaultdict

from relatum.files.input_file import InputFile
from relatum.files.markup import local_name, records
from relatum.sources.taxonomy.outline import Outline
from relatum.sources.taxonomy.taxonomy import Taxonomy

_UP, _DOWN = ("hypernym", "instance_hypernym"), ("hyponym", "instance_hyponym")


def read_lmf(file: InputFile) -> Taxonomy:
    """Synsets with their lemmas, other forms and definitions. Instances are children."""
    outline, others = Outline(file.name, "WN-LMF"), []
    lemmas, forms = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for record in records(file, depth=2):
        if local_name(record) == "LexicalEntry":
            written = [one.get("writtenForm", "") for one in record.iterfind("Lemma")]
            inflected = [one.get("writtenForm", "") for one in record.iterfind("Form")]
            for sense in record.iterfind("Sense"):
                synset = outline.concept(sense.get("synset", "")).id
                lemmas[synset] += written
                forms[synset] += inflected
        elif local_name(record) == "Synset":
            concept = outline.concept(record.get("id", ""))
            concept.gloss = record.findtext("Definition", "").strip()
            if record.get("partOfSpeech", "n") != "n":
                others.append(concept.id)
            for relation in record.iterfind("SynsetRelation"):
                if relation.get("relType") in _UP:
                    outline.link(concept.id, relation.get("target", ""))
                elif relation.get("relType") in _DOWN:
                    outline.link(relation.get("target", ""), concept.id)
    for id, concept in outline.concepts.items():
        concept.name, *concept.synonyms = lemmas[id] or [""]
        concept.near_synonyms = forms[id]
    if len(others) < len(outline.concepts):
        outline.drop(others, what="verbs', adjectives' and adverbs'")
    return outline.build(guess_number=True)
