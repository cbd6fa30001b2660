"""What a browser would send for a form."""

from html.parser import HTMLParser


class _Inputs(HTMLParser):
    """The values of the inputs in some HTML, apart from those in a template."""

    def __init__(self, html):
        super().__init__()
        self.values, self._depth, self._textarea = {}, 0, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self._depth += tag == "template"
        if self._depth:
            return
        if tag == "textarea":
            self._textarea, self.values[given["name"]] = given["name"], ""
        elif tag == "input" and (given.get("type") != "radio" or "checked" in given):
            self.values[given["name"]] = given["value"]

    def handle_data(self, data):
        if self._textarea:
            self.values[self._textarea] += data

    def handle_endtag(self, tag):
        self._depth -= tag == "template"
        self._textarea = None


def shown_rows(form, name):
    return _Inputs(form[name].as_field_group()).values


def as_posted(form, **changes):
    """The untouched form, with `changes`. A list replaces the rows of its field."""
    values = {}
    for field in form:
        if isinstance(changes.get(field.name), list):
            values |= rows(field.name, changes.pop(field.name))
        elif not field.field.disabled:
            is_rows = hasattr(field, "rows")
            values |= shown_rows(form, field.name) if is_rows else {field.name: field.value()}
    return {
        name: str(value).replace("\n", "\r\n")
        for name, value in (values | changes).items()
        if value is not None and value is not False
    }


def rows(name, entries):
    """Entries in the API's shape, as the inputs of rows."""
    values = {}
    for at, entry in enumerate(entries):
        for key, value in entry.items():
            if key == "options":
                values |= {f"{name}-{at}-option-{n}": text for n, text in enumerate(value)}
            else:
                value = f"{name}-{at}-option-{value}" if key == "answer" else value
                values[f"{name}-{at}-{key}"] = str(value)
    return values
