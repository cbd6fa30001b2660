import pytest
from django.db import IntegrityError, transaction

from annotate.models import Item
from projects.bulk import delete_rows, insert_rows
from projects.models import DeletedFolder
from tests.study import Person, open_campaign

ODD = ["a\tb", "c\nd", "\\N", "\\.", "%s", "'", "日本", ""]


def test_text_is_stored_as_it_is_and_a_clash_is_djangos_error(db):
    assert insert_rows(DeletedFolder, ["name"], []) == 0
    assert insert_rows(DeletedFolder, ["name"], ([name] for name in ODD)) == len(ODD)
    assert sorted(DeletedFolder.objects.values_list("name", flat=True)) == sorted(ODD)
    with pytest.raises(IntegrityError), transaction.atomic():
        insert_rows(DeletedFolder, ["name"], [["'"]])


def test_other_fields_are_shared_or_default_and_only_the_chosen_rows_go(team):
    batch = Person(open_campaign(team.project), "ann").rater.batch
    own = batch.items.count()
    insert_rows(Item, ["position"], [[100], [101]], batch=batch.pk, expected={"low": 1})
    added = Item.objects.filter(batch__rater__participant="ann", position__gte=100)
    stored = added.values_list("expected", "role", "unit", "flipped")
    assert list(stored) == [({"low": 1}, "leased", None, False)] * 2
    delete_rows(added)
    assert batch.items.count() == own
