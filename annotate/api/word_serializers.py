from rest_framework import serializers

from annotate.models import Pair, PairSet, Vocabulary
from annotate.models.words import MAX_PAIRS, MAX_WORDS
from annotate.queries import terms
from annotate.queries.tags import SHOWS, SORTS
from measures.models import RegisteredMeasure, Source
from projects.api.base import Reference
from projects.api.limits import LimitedList
from projects.api.serializers import JobSerializer
from projects.api.terms import TermField, TermSerializer, WithMeanings
from projects.models import Project


class VocabularySerializer(serializers.ModelSerializer):
    project = Reference(Project, required=False, help_text="Needed only without a source.")
    source = Reference(Source, required=False, allow_null=True)  # type: ignore[assignment]
    words = serializers.ListField(source="texts", child=serializers.CharField(), read_only=True)
    terms = TermSerializer(source="texts", many=True, read_only=True)

    class Meta:
        model = Vocabulary
        fields = ["id", "project", "source", "branch", "name", "words", "terms", "created_at"]
        extra_kwargs = {"name": {"required": False}}


class BranchSerializer(serializers.Serializer):
    branch = serializers.CharField(allow_blank=True, help_text="A name or an id. Empty for all.")


class ExamplesSerializer(serializers.Serializer):
    shown = serializers.BooleanField(default=True)


class TermSearchSerializer(serializers.Serializer):
    q = serializers.CharField(required=False, allow_blank=True)
    show = serializers.ChoiceField(list(terms.SHOWS), required=False)


class OfferedTermSerializer(serializers.Serializer):
    term = TermSerializer()
    occurrences = serializers.IntegerField(allow_null=True, help_text="In a corpus.")
    example = serializers.CharField()
    chosen = serializers.BooleanField()


class TagSearchSerializer(serializers.Serializer):
    q = serializers.CharField(required=False, allow_blank=True)
    sort = serializers.ChoiceField(SORTS, required=False)
    show = serializers.ChoiceField(list(SHOWS), required=False)
    top = serializers.IntegerField(default=3000, min_value=1)


class TagSerializer(serializers.Serializer):
    tag = serializers.CharField()
    rank = serializers.IntegerField()
    uses = serializers.IntegerField()
    users = serializers.IntegerField()
    resources = serializers.IntegerField()
    stability = serializers.FloatField(help_text="Of its context, between halves of the users.")
    maturity = serializers.FloatField(help_text="The stability, times users / (users + 10).")
    neighbours = serializers.ListField(child=serializers.CharField())
    in_wordnet = serializers.BooleanField(allow_null=True)
    objection = serializers.CharField(allow_null=True, help_text="junk, meta, personal or null.")
    chosen = serializers.BooleanField()


def follow_plan() -> serializers.BooleanField:
    return serializers.BooleanField(
        required=False, write_only=True, help_text="Take what is not given from the project's plan."
    )


class SuggestSerializer(serializers.Serializer):
    size = serializers.IntegerField(
        required=False, min_value=2, max_value=MAX_WORDS, help_text="122 by default."
    )
    top = serializers.IntegerField(required=False, min_value=2, help_text="3,000 by default.")
    follow_plan = follow_plan()


class PassedOverSerializer(serializers.Serializer):
    reason = serializers.CharField(help_text="unknown, personal, rare, meta, junk or spelling.")
    explanation = serializers.CharField()
    tags = serializers.ListField(child=serializers.CharField())


class UnknownWordSerializer(serializers.Serializer):
    word = serializers.CharField()
    skipped = serializers.IntegerField()
    shown = serializers.IntegerField()


class WordsSerializer(serializers.Serializer):
    words = LimitedList(child=TermField())


class LeftOutSerializer(serializers.Serializer):
    left_out = serializers.ListField(child=serializers.CharField())


class PairSetSerializer(serializers.ModelSerializer):
    project = Reference(Project)
    job = JobSerializer(read_only=True, allow_null=True)

    class Meta:
        model = PairSet
        fields = ["id", "project", "name", "vocabulary", "recipe", "job", "created_at"]
        read_only_fields = ["vocabulary", "recipe"]


class GenerateSerializer(serializers.Serializer):
    vocabulary = Reference(Vocabulary)
    count = serializers.IntegerField(
        required=False, min_value=1, max_value=MAX_PAIRS, help_text="100 by default."
    )
    max_uses = serializers.IntegerField(
        required=False, min_value=1, max_value=MAX_PAIRS, help_text="3 by default."
    )
    follow_plan = follow_plan()
    seed = serializers.IntegerField(default=0, min_value=0, max_value=2**31 - 1)
    measures = LimitedList(
        child=Reference(RegisteredMeasure),
        required=False,
        help_text="By default, all that fit and that cover half the words.",
    )
    name = serializers.CharField(max_length=100, required=False)


class PairSerializer(WithMeanings, serializers.ModelSerializer):
    class Meta:
        model = Pair
        fields = ["id", "word1", "word2", "meaning1", "meaning2", "chosen_by", "band"]
        read_only_fields = ["chosen_by", "band"]


class PairsSerializer(serializers.Serializer):
    pairs = LimitedList(child=PairSerializer())


class IdsSerializer(serializers.Serializer):
    ids = LimitedList(
        child=serializers.IntegerField(min_value=0, max_value=2**63 - 1), max_length=MAX_PAIRS
    )
