"""Whatever users write is markup of every kind here, and every link of the site is followed."""

import io
import re
import zipfile
from collections import Counter
from xml.etree import ElementTree

import openpyxl
import pytest

from tests.everything import Page, crawl, fill_project

SKIP = r"\.(png|pdf)$|screen=narrow"


def hostile(text):
    return f"=1+{text}'><xss x=\"$\\xss{{}}%"


@pytest.mark.filterwarnings("error:constrained_layout")
def test_markup_stays_text_in_pages_charts_latex_and_spreadsheets(toy_team):
    team = toy_team
    fill_project(team, hostile)
    shown = Counter()
    for address, response in crawl(team.client("admin"), "/", skip=SKIP, each=12):
        assert response.status_code in (200, 302), address
        kind, content = response["Content-Type"], response.getvalue()
        assert "xss x" not in response.get("Content-Disposition", ""), address
        policy = response["Content-Security-Policy"]
        assert "default-src" in policy and ("unsafe" not in policy or "svg" in kind), address
        if "html" in kind:
            for tag, attributes in Page(content.decode()).elements:
                assert tag != "xss" and "<xss" not in attributes, address
            assert b"<xss" not in content, address
            shown["page"] += b"&lt;xss" in content
        elif "svg" in kind:
            tags = {element.tag.rpartition("}")[2] for element in ElementTree.XML(content).iter()}
            assert not tags & {"xss", "script", "foreignObject"}, address
            shown["chart"] += b"&lt;xss" in content
        elif "x-tex" in kind:
            assert not re.search(rb"\\xss|[^\\]\$\\textbackslash|\\}%", content), address
            shown["latex"] += b"textbackslash{}xss" in content
        elif "spreadsheet" in kind:
            sheets = openpyxl.load_workbook(io.BytesIO(content))
            cells = [cell for sheet in sheets for row in sheet for cell in row]
            assert not [cell for cell in cells if cell.data_type == "f"], address
            shown["spreadsheet"] += any(str(cell.value).startswith("=1+") for cell in cells)
        elif "zip" in kind:
            assert not re.search(
                "[<>=$\\\\]", "".join(zipfile.ZipFile(io.BytesIO(content)).namelist())
            )
    assert shown["page"] > 60
    assert min(shown[kind] for kind in ("chart", "latex", "spreadsheet")) > 0
