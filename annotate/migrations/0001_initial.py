from decimal import Decimal

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import projects.identifiers


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("measures", "0001_initial"),
        ("projects", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Item",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("leased", "Leased"),
                            ("padding", "Padding"),
                            ("repeat", "Repeat"),
                            ("gold", "Gold"),
                            ("attention", "Attention"),
                        ],
                        default="leased",
                        max_length=10,
                    ),
                ),
                (
                    "expected",
                    models.JSONField(
                        help_text="For a check: its `words`, and the `low` and `high` accepted answer.",
                        null=True,
                    ),
                ),
                (
                    "flipped",
                    models.BooleanField(
                        default=False, help_text="Each second word is shown first."
                    ),
                ),
                (
                    "swapped",
                    models.BooleanField(default=False, help_text="The second pair is shown first."),
                ),
                (
                    "holds_slot",
                    models.BooleanField(
                        default=False,
                        help_text="It is part of its unit's target, as a lease or a counted answer.",
                    ),
                ),
                (
                    "lapsed",
                    models.BooleanField(
                        default=False, help_text="Its lease ran out before an answer."
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.CreateModel(
            name="Campaign",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=projects.identifiers.random_id,
                        editable=False,
                        max_length=12,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                ("name", models.CharField(help_text="Raters do not see it.", max_length=100)),
                (
                    "code",
                    models.CharField(
                        default=projects.identifiers.random_id,
                        editable=False,
                        max_length=12,
                        unique=True,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("open", "Open"),
                            ("paused", "Paused"),
                            ("closed", "Closed"),
                        ],
                        default="draft",
                        max_length=10,
                    ),
                ),
                (
                    "settled",
                    models.BooleanField(
                        default=False,
                        editable=False,
                        help_text="Rating has ended, and what it gave has been frozen.",
                    ),
                ),
                ("imported", models.BooleanField(default=False, editable=False)),
                (
                    "simulated",
                    models.BooleanField(
                        default=False,
                        help_text="The raters are a program. Every page and export will say so.",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("rating", "Rate each pair on a scale"),
                            ("comparison", "Choose the closer of two pairs"),
                        ],
                        default="rating",
                        max_length=12,
                        verbose_name="task",
                    ),
                ),
                (
                    "question",
                    models.CharField(
                        choices=[
                            ("relatedness", "Relatedness: any connection"),
                            ("similarity", "Similarity: the same kind of thing"),
                        ],
                        default="relatedness",
                        max_length=12,
                    ),
                ),
                (
                    "ratings_per_pair",
                    models.PositiveIntegerField(
                        default=26,
                        help_text="Bib100 has 26. When comparing: the comparisons that each pair is in.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                    ),
                ),
                (
                    "pairs_per_rater",
                    models.PositiveIntegerField(
                        default=50,
                        help_text="Each rater gets one batch.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                    ),
                ),
                (
                    "lease_minutes",
                    models.PositiveIntegerField(
                        default=30,
                        help_text="After this long without a rating, a rater's remaining pairs go to others.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1440),
                        ],
                        verbose_name="minutes to hold a batch",
                    ),
                ),
                (
                    "pad_batches",
                    models.BooleanField(
                        default=False,
                        help_text="Fills a short last batch with pairs that are marked as surplus.",
                        verbose_name="give everyone equal work",
                    ),
                ),
                (
                    "stop_rule",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", "When every pair has its target"),
                            ("reliability", "As soon as the means are reliable"),
                            ("precision", "Each pair as soon as its mean is precise"),
                        ],
                        max_length=12,
                        verbose_name="stop",
                    ),
                ),
                (
                    "min_ratings",
                    models.PositiveIntegerField(
                        default=10,
                        help_text="The most is the campaign's ratings per pair.",
                        validators=[
                            django.core.validators.MinValueValidator(2),
                            django.core.validators.MaxValueValidator(10000),
                        ],
                        verbose_name="fewest ratings a pair",
                    ),
                ),
                (
                    "target_reliability",
                    models.FloatField(
                        default=0.95,
                        help_text="ICC(1,k). The dashboard's forecast aims for it too.",
                        validators=[
                            django.core.validators.MinValueValidator(0.5),
                            django.core.validators.MaxValueValidator(0.999),
                        ],
                        verbose_name="reliability to reach",
                    ),
                ),
                (
                    "target_margin",
                    models.FloatField(
                        default=1.0,
                        help_text="A mean's 95% interval reaches this far to either side.",
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(10),
                        ],
                        verbose_name="precision to reach, in points",
                    ),
                ),
                (
                    "rule_judged",
                    models.TextField(
                        blank=True,
                        editable=False,
                        help_text="The state in which the rule was last judged.",
                    ),
                ),
                (
                    "scale_min",
                    models.IntegerField(
                        default=0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(9),
                        ],
                        verbose_name="scale from",
                    ),
                ),
                (
                    "scale_max",
                    models.IntegerField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10),
                        ],
                        verbose_name="scale to",
                    ),
                ),
                ("labels", models.JSONField(blank=True, default=dict)),
                (
                    "language",
                    models.CharField(
                        default="en",
                        help_text="A tag such as de, pt-BR or ar. It also sets the direction of writing.",
                        max_length=35,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*\\Z", "Use a tag like de."
                            )
                        ],
                    ),
                ),
                ("texts", models.JSONField(blank=True, default=dict)),
                (
                    "consent",
                    models.TextField(
                        blank=True,
                        help_text="Left empty, none is asked for. Each change after launch is a new version.",
                        max_length=20000,
                    ),
                ),
                ("examples", models.JSONField(blank=True, null=True)),
                ("practice", models.JSONField(blank=True, default=list)),
                ("comprehension", models.JSONField(blank=True, default=list)),
                ("background", models.JSONField(blank=True, default=list)),
                (
                    "ask_comment",
                    models.BooleanField(default=False, verbose_name="ask for a comment at the end"),
                ),
                (
                    "attention_checks",
                    models.PositiveSmallIntegerField(
                        default=0,
                        help_text="In each batch: “choose 3 here”.",
                        validators=[django.core.validators.MaxValueValidator(50)],
                        verbose_name="attention checks",
                    ),
                ),
                (
                    "failure_threshold",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(50),
                        ],
                        verbose_name="missed checks that fail a rater",
                    ),
                ),
                (
                    "exclude_failed",
                    models.BooleanField(
                        default=True,
                        help_text="Their pairs reopen at once. You can undo it, and it does not decide their pay.",
                        verbose_name="exclude those who fail",
                    ),
                ),
                ("gold", models.JSONField(blank=True, default=list)),
                (
                    "gold_per_batch",
                    models.PositiveSmallIntegerField(
                        default=0,
                        help_text="Drawn from your list.",
                        validators=[django.core.validators.MaxValueValidator(50)],
                        verbose_name="gold pairs in a batch",
                    ),
                ),
                (
                    "repeats",
                    models.PositiveSmallIntegerField(
                        default=0,
                        help_text="Pairs that come again, with at least ten between.",
                        validators=[django.core.validators.MaxValueValidator(50)],
                        verbose_name="repeats",
                    ),
                ),
                (
                    "recruiter",
                    models.CharField(
                        choices=[
                            ("open", "An open link"),
                            ("invitations", "Personal invitations"),
                            ("prolific", "Prolific"),
                            ("connect", "CloudResearch Connect"),
                            ("sona", "SONA"),
                            ("other", "Another service"),
                        ],
                        default="open",
                        max_length=12,
                    ),
                ),
                (
                    "id_parameter",
                    models.SlugField(
                        blank=True,
                        db_index=False,
                        help_text="Empty for the usual one.",
                        verbose_name="URL parameter with the id",
                    ),
                ),
                ("exits", models.JSONField(blank=True, default=dict)),
                (
                    "reward",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        max_digits=9,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(Decimal("0"))],
                        verbose_name="reward for a batch",
                    ),
                ),
                (
                    "currency",
                    models.CharField(
                        default="GBP",
                        max_length=3,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[A-Z]{3}\\Z", "Use three capitals, such as USD."
                            )
                        ],
                    ),
                ),
                (
                    "minimum_hourly",
                    models.DecimalField(
                        decimal_places=2,
                        default=Decimal("6"),
                        help_text="Prolific asks for GBP 6 or USD 8.",
                        max_digits=9,
                        validators=[django.core.validators.MinValueValidator(Decimal("0"))],
                        verbose_name="lowest fair pay an hour",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="%(class)ss",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ["-created_at"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Batch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("live", "At work"),
                            ("expired", "Left"),
                            ("finished", "Finished"),
                            ("stopped", "Stopped"),
                        ],
                        default="live",
                        max_length=10,
                    ),
                ),
                (
                    "awaits_check",
                    models.BooleanField(
                        default=False,
                        help_text="The rater has yet to pass the comprehension check.",
                    ),
                ),
                ("expires_at", models.DateTimeField()),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="batches",
                        to="annotate.campaign",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "batches",
            },
        ),
        migrations.CreateModel(
            name="CampaignPair",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("word1", models.CharField(max_length=200)),
                ("word2", models.CharField(max_length=200)),
                (
                    "chosen_by",
                    models.CharField(
                        blank=True, help_text="The measure that drew it.", max_length=120
                    ),
                ),
                (
                    "band",
                    models.PositiveSmallIntegerField(
                        help_text="Where that measure put it: 0 is unrelated, 4 is closest.",
                        null=True,
                    ),
                ),
                (
                    "retired",
                    models.BooleanField(
                        default=False, help_text="The researcher stopped asking for it."
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pairs",
                        to="annotate.campaign",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Consent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="consents",
                        to="annotate.campaign",
                    ),
                ),
            ],
            options={
                "ordering": ["version"],
            },
        ),
        migrations.CreateModel(
            name="Invitee",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=projects.identifiers.random_id,
                        editable=False,
                        max_length=12,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitees",
                        to="annotate.campaign",
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="rating",
                        serialize=False,
                        to="annotate.item",
                    ),
                ),
                (
                    "value",
                    models.FloatField(
                        help_text="For a comparison, 1 or 2 as shown. Empty if the rater skipped.",
                        null=True,
                    ),
                ),
                (
                    "seconds",
                    models.FloatField(
                        help_text="To the first answer, by the browser's clock.", null=True
                    ),
                ),
                ("revision", models.PositiveBigIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.AddField(
            model_name="item",
            name="batch",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="items",
                to="annotate.batch",
            ),
        ),
        migrations.CreateModel(
            name="PairSet",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=projects.identifiers.random_id,
                        editable=False,
                        max_length=12,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "recipe",
                    models.JSONField(
                        help_text="If generated: the words, measures, count, limit of uses and seed.",
                        null=True,
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="projects.job",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="%(class)ss",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ["-created_at"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Pair",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("word1", models.CharField(max_length=200)),
                ("word2", models.CharField(max_length=200)),
                (
                    "chosen_by",
                    models.CharField(
                        blank=True, help_text="The measure that drew it.", max_length=120
                    ),
                ),
                (
                    "band",
                    models.PositiveSmallIntegerField(
                        help_text="Where that measure put it: 0 is unrelated, 4 is closest.",
                        null=True,
                    ),
                ),
                (
                    "pair_set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pairs",
                        to="annotate.pairset",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="campaign",
            name="pair_set",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="campaigns",
                to="annotate.pairset",
            ),
        ),
        migrations.CreateModel(
            name="Rater",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=projects.identifiers.random_id,
                        editable=False,
                        max_length=12,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                (
                    "participant",
                    models.CharField(help_text="The id that the rater came with.", max_length=200),
                ),
                (
                    "submission",
                    models.CharField(
                        blank=True,
                        help_text="The recruiter's id for this piece of work.",
                        max_length=200,
                    ),
                ),
                (
                    "pseudonym",
                    models.CharField(help_text="Random. All exports use it.", max_length=20),
                ),
                (
                    "completion_code",
                    models.CharField(blank=True, help_text="As it was issued.", max_length=100),
                ),
                ("consented_at", models.DateTimeField(null=True)),
                (
                    "tries",
                    models.JSONField(
                        default=list, help_text="Its answers to the comprehension check."
                    ),
                ),
                (
                    "background",
                    models.JSONField(default=list, help_text="In the order of the questions."),
                ),
                ("comment", models.TextField(blank=True)),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("completed", "Completed"),
                            ("failed_comprehension", "Failed comprehension"),
                            ("failed_attention", "Failed attention"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        max_length=20,
                    ),
                ),
                ("withdrawn_at", models.DateTimeField(null=True)),
                ("excluded", models.BooleanField(default=False)),
                (
                    "pay",
                    models.CharField(
                        blank=True,
                        choices=[("approved", "Approved"), ("declined", "Declined")],
                        help_text="Empty if undecided.",
                        max_length=10,
                    ),
                ),
                (
                    "bonus",
                    models.DecimalField(
                        decimal_places=2,
                        default=Decimal("0"),
                        max_digits=9,
                        validators=[django.core.validators.MinValueValidator(Decimal("0"))],
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="raters",
                        to="annotate.campaign",
                    ),
                ),
                (
                    "consent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="raters",
                        to="annotate.consent",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="%(class)ss",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "ordering": ["created_at", "id"],
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("action", models.CharField(max_length=20)),
                ("detail", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="annotate.campaign",
                    ),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="annotate.rater",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.AddField(
            model_name="batch",
            name="rater",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="batch",
                to="annotate.rater",
            ),
        ),
        migrations.CreateModel(
            name="RaterToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("secret_hash", models.CharField(max_length=64, unique=True)),
                (
                    "is_first",
                    models.BooleanField(
                        help_text="Only the first token reads and changes answers."
                    ),
                ),
                ("revoked", models.BooleanField(default=False)),
                (
                    "batch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tokens",
                        to="annotate.batch",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Unit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "round",
                    models.PositiveIntegerField(
                        default=0, help_text="Earlier rounds are given out first."
                    ),
                ),
                ("target", models.PositiveIntegerField()),
                (
                    "taken",
                    models.PositiveIntegerField(
                        default=0,
                        help_text="Counted answers plus live leases: its items that hold a slot.",
                    ),
                ),
                (
                    "retired",
                    models.CharField(
                        blank=True,
                        choices=[("rule", "By Rule"), ("researcher", "By Researcher")],
                        help_text="If so, nobody further is given it.",
                        max_length=10,
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="units",
                        to="annotate.campaign",
                    ),
                ),
                (
                    "pair",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="units",
                        to="annotate.campaignpair",
                    ),
                ),
                (
                    "second_pair",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotate.campaignpair",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="item",
            name="unit",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="items",
                to="annotate.unit",
            ),
        ),
        migrations.CreateModel(
            name="Vocabulary",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=projects.identifiers.random_id,
                        editable=False,
                        max_length=12,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="%(class)ss",
                        to="projects.project",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="vocabularies",
                        to="measures.source",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "vocabularies",
                "ordering": ["-created_at"],
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="pairset",
            name="vocabulary",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="pair_sets",
                to="annotate.vocabulary",
            ),
        ),
        migrations.CreateModel(
            name="Word",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                (
                    "vocabulary",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="words",
                        to="annotate.vocabulary",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="consent",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("version"), name="one_consent"
            ),
        ),
        migrations.AddConstraint(
            model_name="invitee",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("name"), name="one_invitee"
            ),
        ),
        migrations.AddConstraint(
            model_name="rater",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("participant"), name="one_rater"
            ),
        ),
        migrations.AddConstraint(
            model_name="rater",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("pseudonym"), name="one_pseudonym"
            ),
        ),
        migrations.AddIndex(
            model_name="batch",
            index=models.Index(
                condition=models.Q(("state", "live")),
                fields=["campaign", "expires_at"],
                name="live_batches",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["unit", "holds_slot"], name="items_by_slot"),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(
                models.F("batch"), models.F("position"), name="one_position"
            ),
        ),
        migrations.AddConstraint(
            model_name="word",
            constraint=models.UniqueConstraint(
                models.F("vocabulary"), models.F("text"), name="one_word"
            ),
        ),
    ]
