"""A small game whose cards come from a sheet, and the least that makes an xlsx or an ods file."""

import io
import zipfile
from xml.sax.saxutils import escape

RULES = """game "Shop"
players 1
cards ware from "wares.csv"
counter coins = 0
turn:
    choose a ware
    add the ware's cost to coins
    if coins > 9:
        you win
"""
ROWS = [
    ["name", "copies", "cost", "colour", "pays"],
    ["Wheat Field", 6, 1, "blue", "1, 2"],
    ["Café", 2, 10, "red", 3],
    ["Fish, Chips", 1, -4, "blue", "5, 6, 7"],
]
CSV = 'name,copies,cost,colour,pays\nWheat Field,6,1,blue,"1, 2"\nCafé,2,10,red,3\n"Fish, Chips",1,-4,blue,"5, 6, 7"\n'
_OFFICE = "http://schemas.openxmlformats.org"


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def xlsx(tabs, raw="", merged=()):
    """`tabs` has rows by name. A cell is a number, a text, or XML in bytes. `raw` is XML for more rows."""

    def cell(place, value):
        if isinstance(value, bytes):
            return f'<c r="{place}" {value.decode()}</c>'
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f'<c r="{place}"><v>{value}</v></c>'

    sheets = "".join(f'<sheet name="{tab}" sheetId="{n}" r:id="r{n}"/>' for n, tab in enumerate(tabs, 1))
    kind = f"{_OFFICE}/officeDocument/2006/relationships"
    links = (f'<Relationship Id="r{n}" Type="{kind}/worksheet" Target="worksheets/{n}.xml"/>' for n in range(1, 9))
    book = f'<Relationship Id="r" Type="{kind}/officeDocument" Target="xl/workbook.xml"/>'
    files = {
        "_rels/.rels": f"<Relationships>{book}</Relationships>",
        "xl/workbook.xml": f'<workbook xmlns:r="{kind}"><sheets>{sheets}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{''.join(links)}</Relationships>",
    }
    for n, rows in enumerate(tabs.values(), 1):
        body = "".join(
            f'<row r="{y}">' + "".join(cell(f"{chr(65 + x)}{y}", each) for x, each in enumerate(row)) + "</row>"
            for y, row in enumerate(rows, 1)
        )
        merges = "<mergeCells>" + "".join(f'<mergeCell ref="{cells}"/>' for cells in merged) + "</mergeCells>"
        files[f"xl/worksheets/{n}.xml"] = f"<worksheet><sheetData>{body}{raw}</sheetData>{merges}</worksheet>"
    return zipped(files)


def ods(rows, raw=""):
    def cell(value):
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        return f"<table:table-cell office:value-type={kind}><text:p>{escape(str(value))}</text:p></table:table-cell>"

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    content = f'<office:document-content><table:table table:name="Sheet1">{body}{raw}</table:table>'
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": content + "</office:document-content>",
        }
    )
