"""Vocabularies and pair sets."""

from http import HTTPStatus

from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.actions import campaigns, pair_sets, vocabularies
from annotate.api import word_serializers as serializers
from annotate.api.campaign_serializers import CampaignSerializer
from annotate.models import PairSet, Vocabulary
from annotate.models.words import stored_pair
from annotate.queries.exports import PAIRS_FILE
from annotate.queries.pilots import unknown_to_raters
from annotate.queries.tags import TagList
from annotate.queries.terms import TermList, offer_for
from projects.api.base import file_download, no_content, validated
from projects.api.parts import NamedPartViewSet
from projects.api.tables import TableFileSerializer
from projects.downloads import TABLE_FILE_FORMATS, download_file
from projects.errors import Refusal
from relatum.files.lists import read_words
from relatum.files.pairs import read_pairs


class Vocabularies(NamedPartViewSet):
    """Words from a folksonomy, a corpus, a taxonomy or vectors or, with no source, a list."""

    model = Vocabulary
    serializer_class = serializers.VocabularySerializer

    def get_queryset(self) -> QuerySet:
        rows = super().get_queryset()
        return rows.prefetch_related("words") if self.action == "list" else rows

    def create(self, request: Request) -> Response:
        return self.created(vocabularies.create_vocabulary(**self.checked(self.serializer_class)))

    def destroy(self, request: Request, pk: str) -> Response:
        """Delete it. Its pair sets stay. 409 if it has a pilot."""
        vocabularies.delete_vocabulary(vocabulary=self.get_object())
        return no_content()

    @extend_schema(
        parameters=[serializers.TagSearchSerializer], responses=serializers.TagSerializer(many=True)
    )
    @action(detail=True, filter_backends=[])
    def tags(self, request: Request, pk: str) -> Response:
        """Search the folksonomy's top tags."""
        tags = TagList(self.get_object())
        search = validated(serializers.TagSearchSerializer, request.query_params)
        rows = self.paginate_queryset(tags.search(**search))
        shown = serializers.TagSerializer(tags.describe(rows or []), many=True)
        return self.get_paginated_response(shown.data)

    @extend_schema(
        parameters=[serializers.TermSearchSerializer],
        responses=serializers.OfferedTermSerializer(many=True),
    )
    @action(detail=True, filter_backends=[])
    def terms(self, request: Request, pk: str) -> Response:
        """Search the terms of any other source, best first."""
        if not isinstance(offer := offer_for(self.get_object()), TermList):
            raise Refusal("has_tags", "A folksonomy's words are under tags/.")
        search = validated(serializers.TermSearchSerializer, request.query_params)
        rows = offer.describe(self.paginate_queryset(offer.search(**search)) or [])
        return self.get_paginated_response(serializers.OfferedTermSerializer(rows, many=True).data)

    @extend_schema(request=serializers.BranchSerializer)
    @action(["POST"], detail=True)
    def branch(self, request: Request, pk: str) -> Response:
        """Offer the concepts of one branch of its taxonomy. Chosen words stay."""
        vocabulary = self.get_object()
        vocabularies.set_branch(vocabulary=vocabulary, **self.checked(serializers.BranchSerializer))
        return self.shown(vocabulary)

    @extend_schema(request=serializers.ExamplesSerializer)
    @action(["POST"], detail=True)
    def examples(self, request: Request, pk: str) -> Response:
        """Show raters each word in its example from the corpus, or alone again."""
        vocabulary, given = self.get_object(), self.checked(serializers.ExamplesSerializer)
        vocabularies.set_examples(vocabulary=vocabulary, **given)
        return self.shown(vocabulary)

    @extend_schema(request=serializers.SuggestSerializer)
    @action(["POST"], detail=True)
    def suggest(self, request: Request, pk: str) -> Response:
        """Fill the vocabulary with suggested words, keeping those it has."""
        vocabulary = self.get_object()
        given = self.checked(serializers.SuggestSerializer)
        vocabularies.suggest_words(vocabulary=vocabulary, **given)
        return self.shown(vocabulary)

    @extend_schema(responses=serializers.PassedOverSerializer(many=True))
    @action(detail=True, url_path="left-out", pagination_class=None, filter_backends=[])
    def left_out(self, request: Request, pk: str) -> Response:
        """The tags that the suggestion passes over, and why. `add` puts them back."""
        groups = offer_for(self.get_object()).left_out()
        return Response(serializers.PassedOverSerializer(groups, many=True).data)

    @extend_schema(request=None, responses={201: CampaignSerializer})
    @action(["POST"], detail=True)
    def pilot(self, request: Request, pk: str) -> Response:
        """Make a draft of a short campaign that finds the words that raters do not know."""
        pilot = campaigns.create_pilot(vocabulary=self.get_object())
        shown = CampaignSerializer(pilot, context=self.get_serializer_context())
        return Response(shown.data, HTTPStatus.CREATED)

    @extend_schema(responses=serializers.UnknownWordSerializer(many=True))
    @action(detail=True, pagination_class=None, filter_backends=[])
    def unknown(self, request: Request, pk: str) -> Response:
        """The words that the raters of its pilots did not know. `remove` takes them out."""
        found = unknown_to_raters(self.get_object().pilots.all())
        return Response(serializers.UnknownWordSerializer(found, many=True).data)

    @extend_schema(request=serializers.WordsSerializer, responses=serializers.LeftOutSerializer)
    @action(["POST"], detail=True)
    def add(self, request: Request, pk: str) -> Response:
        """Add words or terms. Those that are not among a folksonomy's tags are returned."""
        vocabulary = self.get_object()
        given = self.checked(serializers.WordsSerializer)
        return Response({"left_out": vocabularies.add_words(vocabulary=vocabulary, **given)})

    @extend_schema(request=TableFileSerializer, responses=serializers.LeftOutSerializer)
    @action(["POST"], detail=True, parser_classes=[MultiPartParser])
    def upload(self, request: Request, pk: str) -> Response:
        """Add the words of a file, with their meanings. The answer is as for `add`."""
        vocabulary = self.get_object()
        words = read_words(**self.checked(TableFileSerializer))
        return Response({"left_out": vocabularies.add_words(vocabulary=vocabulary, words=words)})

    @extend_schema(request=serializers.WordsSerializer)
    @action(["POST"], detail=True)
    def remove(self, request: Request, pk: str) -> Response:
        """Remove words."""
        vocabulary = self.get_object()
        given = self.checked(serializers.WordsSerializer)
        vocabularies.remove_words(vocabulary=vocabulary, **given)
        return self.shown(vocabulary)


class PairSets(NamedPartViewSet):
    """Pairs to be rated. A set is created empty, or generated from a vocabulary."""

    model = PairSet
    related = ("job",)
    serializer_class = serializers.PairSetSerializer

    def create(self, request: Request) -> Response:
        return self.created(pair_sets.create_pair_set(**self.checked(self.serializer_class)))

    def destroy(self, request: Request, pk: str) -> Response:
        """Delete it. Campaigns keep their own copies of its pairs."""
        pair_sets.delete_pair_set(pair_set=self.get_object())
        return no_content()

    @extend_schema(
        request=serializers.GenerateSerializer, responses={201: serializers.PairSetSerializer}
    )
    @action(["POST"], detail=False)
    def generate(self, request: Request) -> Response:
        """Start a job that draws pairs from unrelated to near-synonymous."""
        given = self.checked(serializers.GenerateSerializer)
        return self.created(pair_sets.start_generation(**given))

    @extend_schema(responses=serializers.PairSerializer(many=True))
    @action(detail=True, pagination_class=None, filter_backends=[])
    def pairs(self, request: Request, pk: str) -> Response:
        """All pairs, each with the measure that chose it."""
        return Response(serializers.PairSerializer(self.get_object().pairs.all(), many=True).data)

    @extend_schema(request=serializers.PairsSerializer, responses=serializers.LeftOutSerializer)
    @action(["POST"], detail=True)
    def add(self, request: Request, pk: str) -> Response:
        """Add pairs. Self, repeated and mirrored ones are left out, with the reason."""
        pair_set = self.get_object()
        pairs = [stored_pair(**pair) for pair in self.checked(serializers.PairsSerializer)["pairs"]]
        return Response({"left_out": pair_sets.add_pairs(pair_set=pair_set, pairs=pairs)})

    @extend_schema(request=TableFileSerializer, responses=serializers.LeftOutSerializer)
    @action(["POST"], detail=True, parser_classes=[MultiPartParser])
    def upload(self, request: Request, pk: str) -> Response:
        """Add the pairs of a file."""
        pair_set = self.get_object()
        given = read_pairs(**self.checked(TableFileSerializer))
        left_out = pair_sets.add_pairs(pair_set=pair_set, pairs=given.pairs)
        return Response({"left_out": [*given.notes, *left_out]})

    @extend_schema(request=serializers.IdsSerializer, responses={204: None})
    @action(["POST"], detail=True)
    def remove(self, request: Request, pk: str) -> Response:
        """Remove pairs by id."""
        pair_sets.remove_pairs(
            pair_set=self.get_object(), **self.checked(serializers.IdsSerializer)
        )
        return no_content()

    @file_download
    @action(detail=True, url_path=f"download/(?P<file_format>{TABLE_FILE_FORMATS})")
    def download(self, request: Request, pk: str, file_format: str) -> HttpResponse:
        """The pairs as tsv, csv or xlsx."""
        return download_file(
            PAIRS_FILE.open(self.get_object(), file_format), name="pairs", file_format=file_format
        )
