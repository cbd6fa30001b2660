import gzip
import io

import pytest

from relatum import InputError, Taxonomy, make_measure, read_counts, read_taxonomy
from tests.data import file_of, real
from tests.messages import raising

SKOS = "http://www.w3.org/2004/02/skos/core#"
# Each says that goats, or billies, and mules are animals, which are things.
SAME = {
    "obo": """format-version: 1.2
! a remark
[Term]
id: X:0
name: thing
[Term]
id: X:1
name: animal ! a remark
is_a: X:0 {source="me"} ! thing
[Term]
id: X:2
name: goat
synonym: "billy" EXACT []
is_a: X:1
[Term]
id: X:3
name: mule {why="not"}
is_a: X:1
[Term]
id: X:4
name: gone
is_a: X:1
is_obsolete: true
[Typedef]
id: part_of
is_a: X:1
""",
    "turtle": f"""@prefix s: <{SKOS}> . @prefix : <http://example.org/> .
:a s:prefLabel "Tier"@de, "animal"@en ; s:narrower :c ; s:broader :thing .
:d s:prefLabel "goat" ; s:altLabel "billy" ; s:broader :a .
:c s:prefLabel "mule" .""",
    "rdf": f"""<?xml version="1.0"?>
<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="{SKOS}">
<Concept r:about="x:animal"><broader r:resource="x:thing"/><narrower r:resource="x:mule"/></Concept>
<Concept r:about="x:goat"><altLabel>billy</altLabel><broader r:resource="x:animal"/></Concept>
</r:RDF>""",
    "owl/xml": f"""<?xml version="1.0"?>
<Ontology xmlns="http://www.w3.org/2002/07/owl#"><Prefix name="s" IRI="{SKOS}"/>
<SubClassOf><Class IRI="#Animal"/><Class IRI="#Thing"/></SubClassOf>
<SubClassOf><Class IRI="#Goat"/><Class IRI="#Animal"/></SubClassOf>
<SubClassOf><Class IRI="#Mule"/><Class IRI="#Animal"/></SubClassOf>
<AnnotationAssertion><AnnotationProperty abbreviatedIRI="s:altLabel"/><IRI>#Goat</IRI>
<Literal>billy</Literal></AnnotationAssertion></Ontology>""",
    "mesh xml": '<?xml version="1.0"?>\n'
    '<!DOCTYPE DescriptorRecordSet SYSTEM "missing.dtd">\n<DescriptorRecordSet>'
    + "".join(
        f"<DescriptorRecord><DescriptorUI>D00000{at}</DescriptorUI>"
        f"<DescriptorName><String>{name}</String></DescriptorName>"
        f"<TreeNumberList><TreeNumber>{place}</TreeNumber></TreeNumberList><ConceptList>"
        f'<Concept PreferredConceptYN="Y"><TermList><Term><String>{term}</String></Term></TermList>'
        "</Concept></ConceptList></DescriptorRecord>"
        for at, (name, place, term) in enumerate(
            [
                ("Things", "B01", ""),
                ("Animals", "B01.001", ""),
                ("Goats", "B01.001.001", "Billies"),
                ("Mules", "B01.001.002", ""),
            ]
        )
    )
    + "</DescriptorRecordSet>",
    "ids": "id,name,parent_id,synonyms\n1,thing,,\n2,animal,1,\n3,goat,2,billy|buck\n4,mule,2,\n",
    "parent first": "parent;child;synonyms\nthing;animal;\nanimal;goat;billy\nanimal;mule;\n",
}
WITHOUT_SYNONYMS = {
    "pandas": "id,name,parent_id\n1,thing,\n2,animal,1.0\n3,goat,2.0\n4,mule,2.0\n",
    "sql": "id,name,parent_id\n1,thing,NULL\n2,animal,1\n3,goat,2\n4,mule,2\n",
    "both named": "child_id,child_name,parent_id,parent_name\n"
    "2,animal,1,thing\n3,goat,2,animal\n4,mule,2,animal",
    "codes": "code,title,parent_code\n"
    "A00,thing,\nA01.100,animal,A00\nA01.2,goat,A01.100\nA01.3,mule,A01.100",
    "breadcrumbs": "# Version 1\n1 - Thing\n2 - Thing > Animal > Goat\n"
    "3 - Thing > Animal > Mule\n4 - Thing > A & B",
    "statements": "goat,is_a,animal\nmule,is_a,animal\nanimal,is_a,thing\ngoat,eats,gone\n",
    "other header": "gone,family,species\nthing,animal,goat\nthing,animal,mule\n",
    "mesh tree": "Things;B01\nAnimals;B01.001\nGoats;B01.001.001\nMules;B01.001.002\n",
    "arx": "goat;animal;thing;*\nmule;animal;thing;*\n",
    "root first": "thing\tanimal\tgoat\nthing\tanimal\tmule\n",
    "no header": "goat,animal\nmule,animal\nanimal,thing\n",
}


@pytest.mark.parametrize("form", SAME | WITHOUT_SYNONYMS)
@pytest.mark.parametrize("pack", [str.encode, lambda text: gzip.compress(text.encode("utf-8-sig"))])
def test_every_form_gives_the_same_taxonomy(form, pack):
    stored = io.BytesIO()
    read_taxonomy(file_of(pack((SAME | WITHOUT_SYNONYMS)[form]))).save(stored)
    stored.seek(0)
    taxonomy = Taxonomy.load(stored)
    pairs = [("goat", "mule"), ("goat", "animal"), ("mule", "thing")]
    assert make_measure("path", taxonomy).score(pairs).tolist() == [1 / 3, 1 / 2, 1 / 3]
    assert make_measure("resnik", taxonomy).score(pairs).argmin() == 2
    assert form not in SAME or taxonomy.senses("billy") == taxonomy.senses("goat")
    assert not taxonomy.knows("gone")


def test_real_taxonomies(mesh):
    assert len(mesh) == 28_487  # 28,470 headings, 16 categories and a root.
    assert len(mesh.parents[mesh.senses("Nose")].indices) == 3
    obo, owl = (read_taxonomy(real(f"taxonomies/DO_cancer_slim.{end}")) for end in ("obo", "owl"))
    pairs = [(a, b) for a in obo.names[::20] for b in obo.names[::30]]
    assert len(obo) == len(owl) == 730
    assert (make_measure("lin", obo).score(pairs) == make_measure("lin", owl).score(pairs)).all()
    assert len(read_taxonomy(real("taxonomies/physh_skos_compat.ttl"))) == 3926


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", ("empty_file",)),
        (
            "category,subcategory,name\na,b,c\na,b,d\n",
            ("concept_named_twice", "line 3", "“b”", "“c”", "“d”"),
        ),
        ("a,b\nc,d\n", ("unclear_parent_column",)),
        ("format-version: 1.2\n[Term]\nname: x\n", ("no_id", "line 2")),
        ("format-version: 1.2\n[Term]\nid: x\n", ("no_parents",)),
        ('<?xml version="1.0"?><html/>', ("not_a_taxonomy",)),
        (SAME["rdf"][:-30], ("bad_rdf", "line 4")),
        (SAME["turtle"][:-6], ("bad_rdf", "Turtle")),
        ('{"graphs": []}', ("unread_syntax",)),
    ],
)
def test_a_bad_taxonomy_is_refused_with_its_cause(content, cause):
    with raising(*cause):
        read_taxonomy(file_of(content))


@pytest.mark.parametrize("form", ["rdf", "owl/xml"])
def test_xml_fetches_nothing(form, tmp_path):
    (tmp_path / "other").write_text("fetched")
    entity = f'?><!DOCTYPE x [<!ENTITY e SYSTEM "{(tmp_path / "other").as_uri()}">]>'
    content = SAME[form].replace("?>", entity).replace("billy", "&e;")
    try:
        assert not read_taxonomy(file_of(content)).knows("fetched")
    except InputError as error:
        assert "fetched" not in str(error)


@pytest.mark.parametrize(
    "content", ["goat\t3\nmule\t1", "3 goat\n1 mule", "n;word\n2;goat\n1;mule\n1;goat"]
)
def test_files_of_counts(content):
    assert read_counts(file_of(content)).counts == {"goat": 3, "mule": 1}


@pytest.mark.parametrize(
    ("count", "cause"),
    [("-1", "bad_count"), ("1,234", "ambiguous_number"), ("1.234", "ambiguous_number")],
)
def test_bad_counts(count, cause):
    with raising(cause, "line 3"):
        read_counts(file_of(f"word;count\nmule;1\ngoat;{count}"))


def test_half_an_emoji_does_not_reach_the_names():
    names = read_taxonomy(file_of(SAME["turtle"].replace('"mule"', r'"x\ud83d"'))).names
    assert "x\ufffd" in names
