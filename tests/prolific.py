"""A stand-in for Prolific's API, written from its documentation. It keeps the books in cents."""

import json
import re
import ssl
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, urlencode, urlsplit

import trustme

TOKEN = "stand-in-token-0123456789abcdef"
WORKSPACE, PROJECT, OTHER_PROJECT = "a" * 24, "b" * 24, "c" * 24
AWAITING = "AWAITING REVIEW"
_REQUIRED = (
    *("name", "description", "external_study_url", "prolific_id_option", "reward"),
    *("total_available_places", "estimated_completion_time", "completion_codes"),
)
_TRANSITIONS = {
    "PUBLISH": (("UNPUBLISHED",), "ACTIVE"),
    "PAUSE": (("ACTIVE",), "PAUSED"),
    "START": (("PAUSED",), "ACTIVE"),
    "STOP": (("ACTIVE", "PAUSED"), "COMPLETED"),
}
_CATEGORIES = (
    "TOO_QUICKLY TOO_SLOWLY FAILED_INSTRUCTIONS INCOMP_LONGITUDINAL FAILED_CHECK LOW_EFFORT "
    "MALINGERING NO_CODE BAD_CODE NO_DATA UNSUPP_DEVICE OTHER"
)


class Error(Exception):
    """Its arguments are the status and the detail."""


@dataclass
class Prolific:
    address: str = ""
    balance: int = 100_000
    currency: str = "GBP"
    fee: float = 1 / 3
    page_size: int = 3
    """The most that it puts on a page, so that every list has several."""
    has_links: bool = True
    """Only a list's `results` are promised."""
    published_as: str = "ACTIVE"
    """Or PUBLISHING, which a test then ends."""
    pays_bonuses: bool = True
    """If not, it accepts them, and the money has yet to move."""
    projects: tuple = (PROJECT,)
    studies: dict = field(default_factory=dict)
    submissions: dict = field(default_factory=dict)
    batches: dict = field(default_factory=dict)
    charges: list = field(default_factory=list)
    messages: list = field(default_factory=list)
    requests: list = field(default_factory=list)
    faults: list = field(default_factory=list)
    ids: count = field(default_factory=lambda: count(1))

    def fail(self, pattern, how, times=1):
        """`how` is a status, "dropped" unseen, "lost" after it is done, or what to do then."""
        self.faults += [(pattern, how)] * times

    def sent(self, pattern):
        return sum(bool(re.search(pattern, request)) for request in self.requests)

    @property
    def study(self):
        (study,) = self.studies.values()
        return study

    def start(self, participant, status="ACTIVE", study=None):
        """Someone takes a place. Return their submission."""
        submission = {
            "id": self._id(),
            "participant": participant,
            "study_id": study or self.study["id"],
            "status": status,
            "started_at": datetime.now(UTC).isoformat(),
            "completed_at": None,
            "entered_code": None,
            "return_requested": None,
            "bonus_payments": [],
        }
        self.submissions[submission["id"]] = submission
        return submission

    def complete(self, submission, code, at="2030-01-01T12:00:00Z"):
        submission |= {"status": AWAITING, "entered_code": code, "completed_at": at}

    def answer(self, method, url, token, body):
        """A status, a reply and headers, or None for no answer."""
        parts = urlsplit(url)
        self.requests.append(request := f"{method} {parts.path.removeprefix('/api/v1')}")
        fault = next((one for one in self.faults if re.search(one[0], request)), None)
        how = fault and (self.faults.remove(fault) or fault[1])
        if how == "dropped":
            return None
        if isinstance(how, int):
            return how, b"<html>Try later</html>", {"Retry-After": "0"}
        try:
            if token != f"Token {TOKEN}":
                raise Error(401, "Invalid token.")
            status, reply = self._route(request, dict(parse_qsl(parts.query)), body)
        except Error as error:
            status, detail = error.args
            reply = {"error": {"status": status, "error_code": 1, "title": "No", "detail": detail}}
        if callable(how):
            return how(reply)
        return None if how == "lost" else (status, reply, {})

    def _route(self, request, query, body):
        if not request.endswith("/"):
            raise Error(404, "Not found.")
        method, *path = request.replace(" /", "/").strip("/").split("/")
        match method, *path:
            case "GET", "users", "me":
                return 200, {"id": "d" * 24, "email": "researcher@example.org"}
            case "GET", "workspaces":
                return self._page([{"id": WORKSPACE, "title": "Lab"}], query)
            case "GET", "workspaces", _, "projects":
                return self._page(
                    [{"id": x, "title": f"Project {x[0]}"} for x in self.projects], query
                )
            case "GET", "workspaces", _, "balance":
                money = dict.fromkeys(("total_balance", "available_balance"), self.balance)
                return 200, {"currency_code": self.currency, **money}
            case "GET", "filters":
                ranges = [{"filter_id": f"range-{n}", "type": "range"} for n in range(4)]
                languages = {"filter_id": "fluent-languages", "type": "select"}
                choices = {"choices": {"19": "English", "28": "German"}}
                return self._page([*ranges, languages | choices], query)
            case "POST", "eligibility-count":
                return 200, {"count": 4321}
            case "POST", "study-cost-calculator":
                return 200, {
                    "total_cost": self._cost(body["reward"] * body["total_available_places"])
                }
            case "GET", "projects", id, "studies":
                return self._page([x for x in self.studies.values() if x["project"] == id], query)
            case "POST", "studies":
                return 201, self._draft(body)
            case _, "studies", id, *rest:
                return 200, self._on_study(method, self._find(self.studies, id), rest, body)
            case "GET", "submissions":
                rows = [x for x in self.submissions.values() if x["study_id"] == query["study"]]
                return self._page(list(map(_as_listed, rows)), query, by_number=True)
            case "POST", "submissions", "bonus-payments":
                return 201, self._batch(body)
            case _, "submissions", id, *rest:
                return 200, self._on_submission(self._find(self.submissions, id), rest, body)
            case "POST", "bulk-bonus-payments", id, "pay":
                batch, lines = self._find(self.batches, id)
                if self.pays_bonuses:
                    self._charge("bonus", batch["total_amount"])
                    for submission, cents in lines:
                        submission["bonus_payments"].append(cents)
                return 202, "The request to pay has been made."
        raise Error(404, "Not found.")

    def _page(self, rows, query, by_number=False):
        """Submissions are paged by `page` and `page_size`, and others by `limit` and `offset`."""
        size = min(int(query.get("page_size" if by_number else "limit", 20)), self.page_size)
        page = int(query.get("page", 1))
        start = (page - 1) * size if by_number else int(query.get("offset", 0))
        if start and start >= len(rows):
            raise Error(404, "Invalid page.")
        step = {"page": page + 1} if by_number else {"limit": size, "offset": start + size}
        following = f"{self.address}/list/?{urlencode(query | step)}"
        links = {"_links": {"next": {"href": following if start + size < len(rows) else None}}}
        return 200, {"results": rows[start : start + size]} | (links if self.has_links else {})

    def _draft(self, body):
        if missing := [name for name in _REQUIRED if not body.get(name)]:
            raise Error(400, {name: ["This field is required."] for name in missing})
        codes = [one["code"] for one in body["completion_codes"]]
        if len(set(codes)) < len(codes):
            raise Error(400, {"completion_codes": ["Each code must be unique."]})
        study = {"project": self.projects[0], **body, "id": self._id(), "status": "UNPUBLISHED"}
        self.studies[study["id"]] = study
        return study

    def _on_study(self, method, study, rest, body):
        is_draft = study["status"] == "UNPUBLISHED"
        own = [x["status"] for x in self.submissions.values() if x["study_id"] == study["id"]]
        taken = sum(status not in ("RETURNED", "TIMED-OUT", "REJECTED") for status in own)
        if rest == ["transition"]:
            sources, target = _TRANSITIONS[body["action"]]
            if study["status"] not in sources:
                raise Error(400, [f"A study that is {study['status']} cannot do that."])
            if is_draft:
                self._charge(
                    "places", self._cost(study["reward"] * study["total_available_places"])
                )
            study["status"] = self.published_as if is_draft else target
        elif method == "PATCH" and not is_draft:
            total = body.get("total_available_places", 0)
            if body.keys() != {"total_available_places"} or total < study["total_available_places"]:
                raise Error(400, "Only the places of a published study can change, and only rise.")
            is_stopped = study["status"] == "COMPLETED"
            if total > study["total_available_places"]:
                added = total - (taken if is_stopped else study["total_available_places"])
                self._charge("places", self._cost(study["reward"] * added))
                study |= body | {"status": "ACTIVE" if is_stopped else study["status"]}
        elif method == "PATCH":
            study |= body
        elif method == "DELETE":
            if not is_draft:
                raise Error(400, "Only a draft can be deleted.")
            del self.studies[study["id"]]
        return study | {"places_taken": taken}

    def _on_submission(self, submission, rest, body):
        if rest == ["request-return"]:
            self.messages.append((submission["participant"], *body["request_return_reasons"]))
            submission["return_requested"] = datetime.now(UTC).isoformat()
        elif rest == ["transition"]:
            target = {"APPROVE": "APPROVED", "REJECT": "REJECTED"}[body["action"]]
            if submission["status"] not in (AWAITING, target):
                raise Error(400, "This submission is not awaiting review.")
            if target == "REJECTED" and (
                len(body["message"]) < 100 or body["rejection_category"] not in _CATEGORIES.split()
            ):
                raise Error(400, {"message": ["It needs 100 characters, and a category."]})
            submission["status"] = target
        return submission

    def _batch(self, body):
        lines = []
        for id, amount in (line.split(",") for line in body["csv_bonuses"].splitlines()):
            if self.submissions.get(id, {}).get("study_id") != body["study_id"]:
                raise Error(400, f"{id} is not in this study.")
            lines.append((self.submissions[id], int(Decimal(amount) * 100)))
        amount = sum(cents for _, cents in lines)
        total = self._cost(amount)
        batch = {"id": self._id(), "amount": amount, "fees": total - amount, "vat": 0}
        self.batches[batch["id"]] = batch | {"total_amount": total}, lines
        return self.batches[batch["id"]][0]

    def _charge(self, what, cents):
        if cents > self.balance:
            raise Error(400, "Insufficient funds.")
        self.balance -= cents
        self.charges.append((what, cents))

    def _cost(self, cents):
        return round(cents * (1 + self.fee))

    def _id(self):
        return f"{next(self.ids):024x}"

    @staticmethod
    def _find(rows, id):
        if id not in rows:
            raise Error(404, "Not found.")
        return rows[id]


def _as_listed(submission):
    """A list names its fields differently, and has the participant's address."""
    same = ("id", "status", "started_at", "completed_at", "return_requested")
    return {name: submission[name] for name in same} | {
        "participant_id": submission["participant"],
        "study_code": submission["entered_code"],
        "ip": "192.0.2.7",
    }


@contextmanager
def serve(answer, context=None):
    """A server on this computer. `answer` takes a request, and returns as `Prolific.answer`."""

    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            self.body = self.rfile.read(int(self.headers["Content-Length"] or 0))
            if (found := answer(self)) is None:
                return
            status, reply, headers = found
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply if isinstance(reply, bytes) else json.dumps(reply).encode())

        do_GET = do_POST = do_PATCH = do_DELETE = respond

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if context:
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http{'s' * bool(context)}://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def stand_in_prolific():
    prolific = Prolific()

    def answer(request):
        body = json.loads(request.body or "null")
        return prolific.answer(
            request.command, request.path, request.headers["Authorization"], body
        )

    with serve(answer) as address:
        prolific.address = f"{address}/api/v1"
        yield prolific


@contextmanager
def serve_https(answer, certificate):
    """As `serve`, under an authority of its own whose `certificate` is written to that file."""
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(certificate)
    with serve(answer, context) as address:
        yield address
