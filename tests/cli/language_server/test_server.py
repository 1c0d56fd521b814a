"""`rulesrun lsp`, as pygls's own client sees it over standard input and output."""

import asyncio
import re
import sys

import pytest
from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient

from rulesrun.cli.language_server.glossary import BUILT_IN, ROUTES
from support.games import ROOT
from support.pond import POND, pond

HEAD = 'variant "Mine" of "pond.rules"\n'


class Editor:
    """One client, with blocking calls. In a text that it opens, ‸ marks the cursor."""

    def __init__(self, folder):
        self.folder, self.loop, self.client = folder, asyncio.new_event_loop(), LanguageClient("test", "1")
        self.published, self.opened = [], set()

        @self.client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def note(params):
            self.published.append(params)

        self.wait(self.client.start_io(sys.executable, "-c", "from rulesrun.cli.main import main; main()", "lsp"))
        self.ask("initialize", lsp.InitializeParams(lsp.ClientCapabilities()))
        self.client.initialized(lsp.InitializedParams())

    def wait(self, work):
        return self.loop.run_until_complete(asyncio.wait_for(work, 60))

    def ask(self, what, params):
        return self.wait(getattr(self.client, f"{what}_async")(params))

    def uri(self, name):
        return (self.folder / name).as_uri()

    def type(self, text, name="mine.rules"):
        uri, before = self.uri(name), text.partition("‸")[0].split("\n")
        text = text.replace("‸", "")
        self.published.clear()
        if uri in self.opened:
            change = lsp.TextDocumentContentChangeWholeDocument(text)
            document = lsp.VersionedTextDocumentIdentifier(version=2, uri=uri)
            self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))
        else:
            self.client.text_document_did_open(
                lsp.DidOpenTextDocumentParams(lsp.TextDocumentItem(uri, "rules", 1, text))
            )
        self.opened.add(uri)
        cursor = lsp.Position(len(before) - 1, len(before[-1].encode("utf-16-le")) // 2)
        return {"text_document": lsp.TextDocumentIdentifier(uri), "position": cursor}

    def close(self):
        for uri in self.opened:
            self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(lsp.TextDocumentIdentifier(uri)))
        self.opened.clear()

    def problems(self, wanted=bool, name="mine.rules"):
        """The first diagnostics to come for a file that are as wanted."""

        async def arrival():
            while not (
                found := [each for each in self.published if each.uri == self.uri(name) and wanted(each.diagnostics)]
            ):
                await asyncio.sleep(0.01)
            return found[0].diagnostics

        return self.wait(arrival())


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("Bäche und Teiche")
    (folder / "pond.rules").write_text(POND, encoding="utf-8")
    (folder / "middle.rules").write_text(HEAD + "counter eggs = 0\nreplace die würfel: 1 to 3\n", encoding="utf-8")
    editor = Editor(folder)
    yield editor
    editor.ask("shutdown", None)
    editor.client.exit(None)
    editor.wait(editor.client.stop())
    editor.loop.close()


@pytest.fixture
def editor(running):
    yield running
    running.close()


def place(where):
    return where.start.line, where.start.character, where.end.character


def test_diagnostics_come_and_go_as_you_type(editor):
    editor.type(pond("a lily space", "a lilly space"))
    (found,) = editor.problems()
    assert (place(found.range), found.severity) == ((28, 33, 38), lsp.DiagnosticSeverity.Error)
    assert "did you mean `lily`?" in found.message
    editor.type(pond(more="counter eggs = 0"))
    assert [each.severity for each in editor.problems()] == [lsp.DiagnosticSeverity.Warning]
    editor.type(POND)
    assert not editor.problems(lambda found: not found)


def test_columns_are_the_editors_own(editor):
    editor.type('# one\u2028# two\r\ngame "🐸u\u0308\u200b" oops')
    assert place(editor.problems()[0].range) == (1, 13, 17)


def test_a_sheet_that_is_saved_again_is_checked_again(editor):
    (editor.folder / "mine.rules").touch()
    sheet = editor.folder / "wares.csv"
    sheet.write_text("name,cost\nInn,4\nMill,2.5\n")
    editor.type(HEAD + 'cards ware from "wares.csv"\nextend turn:\n  add Inn\'s cost to your flies\n')
    (found,) = editor.problems()
    assert "row 3, column `cost`" in found.message and place(found.range) == (1, 16, 27)
    sheet.write_text("name,cost\nInn,4\nMill,2\n")
    assert not editor.problems(lambda found: not found)
    (editor.folder / "mine.rules").unlink()


def test_a_base_that_is_made_or_changed_on_disk_is_checked_again(editor):
    base = editor.folder / "deep.rules"
    (editor.folder / "shallow.rules").write_text('variant "Shallow" of "deep"\n')
    editor.type('variant "Mine" of "shallow"\nset bonus to 2\n')
    assert editor.problems(lambda found: any("`deep`" in each.message for each in found))
    base.write_text(POND, encoding="utf-8")
    assert not editor.problems(lambda found: not found)
    base.write_text(pond("a lily space", "a lilly space"), encoding="utf-8")
    assert editor.problems(lambda found: any("lilly" in each.message for each in found))


@pytest.mark.parametrize("name", ["fresh", "fresh.rules"])
def test_a_base_that_was_never_saved_is_found(editor, name):
    editor.type(f'variant "Mine" of "{name}"\nset bonus to 2\n')
    assert editor.problems(lambda found: any(name in each.message for each in found))
    editor.type(POND, "fresh.rules")
    assert not editor.problems(lambda found: not found)


def test_a_quick_fix_corrects_the_line(editor):
    where = editor.type(pond("a lily space", "a lilly space"))
    (found,) = editor.problems(lambda found: any("lilly" in each.message for each in found))
    asked = lsp.CodeActionParams(where["text_document"], found.range, lsp.CodeActionContext([found]))
    (edit,) = editor.ask("text_document_code_action", asked)[0].edit.changes[editor.uri("mine.rules")]
    assert (place(edit.range), edit.new_text) == ((28, 33, 38), "lily")


def test_the_columns_and_names_of_a_table_are_offered(editor):
    text = HEAD + 'cards ware:\n  | name cost\n  | "Wheat Field" 1\nextend turn:\n  add ‸'
    items = editor.ask("text_document_completion", lsp.CompletionParams(**editor.type(text)))
    assert {"cost", "wheat_field"} <= {item.label for item in items}


def test_an_unsaved_base_shows_in_its_variant(editor):
    editor.type(HEAD + "set bonus to 2")
    editor.type(pond("a lily space", "a lilly space"), "pond.rules")
    # Problems from before the base was typed may still be on their way.
    (found,) = editor.problems(lambda found: any("lilly" in each.message for each in found))
    (cause,) = found.related_information
    assert found.range.start.line == 0
    assert (cause.location.uri, place(cause.location.range)) == (editor.uri("pond.rules"), (28, 33, 38))


@pytest.mark.parametrize(
    ("text", "offered", "withheld"),
    [
        ("‸", "rule replace counter", "move frog"),
        ("set b‸", "bonus", "frog flies"),
        ("remove rule ‸", "leap stuck", "bonus"),
        ("rule mine when a frog lands on a ‸", "lily safe unoccupied", "leap counter"),
        ("extend turn:\n    mo‸", "move choose if", "counter otherwise"),
        ("extend turn:\n    if yes:\n        you win\n    o‸", "otherwise", "counter"),
        ("extend turn:\n    roll ‸", "würfel", "frog"),
        ("extend turn:\n    let far be 1\n    nonsense here:\n        add f‸ to", "far flies your", "move"),
        ("extend turn:\n    choose a space from it going ‸", "forward either north", "frog"),
        ("change board:\n    ‸", "mark link", "move"),
    ],
)
def test_completion(editor, text, offered, withheld):
    items = editor.ask("text_document_completion", lsp.CompletionParams(**editor.type(HEAD + text)))
    labels = {item.label for item in items}
    assert labels >= set(offered.split()) and not labels & set(withheld.split())


@pytest.mark.parametrize("text", ["# a com‸", "players 2  # a com‸", 'about "a te‸xt"', "board:\n grid:\n  | a ‸"])
def test_no_completion_in_comments_texts_or_pictures(editor, text):
    assert not editor.ask("text_document_completion", lsp.CompletionParams(**editor.type(HEAD + text)))


def test_bundled_games_are_offered_as_bases(editor):
    items = editor.ask("text_document_completion", lsp.CompletionParams(**editor.type('variant "V" of "fo‸"')))
    assert "forest" in {item.label for item in items}


@pytest.mark.parametrize(
    ("text", "file", "where"),
    [
        ("extend turn:\n  add 1 to your fl‸ies", "pond.rules", (8, 8, 13)),
        ("extend turn:\n  add 1 to eg‸gs", "middle.rules", (1, 8, 12)),
        ("extend turn:\n  roll Wür‸fel as far", "middle.rules", (2, 12, 18)),
        ("extend turn:\n  let far be the count of fro‸gs", "pond.rules", (7, 7, 11)),
        ("extend turn:\n  let far be 1\n  nonsense\n  add far‸ to eggs", "mine.rules", (2, 6, 9)),
        ("replace rule le‸ap when a frog lands on a mud space:\n  you win", "pond.rules", (28, 5, 9)),
        ("change board:\n  mark bank.1 with m‸ud", "pond.rules", (12, 17, 20)),
        ("extend tu‸rn:\n  you win", "pond.rules", (23, 0, 4)),
    ],
)
def test_definitions_across_a_chain_of_variants(editor, text, file, where):
    at = editor.type('variant "Mine" of "middle"\n' + text)
    found = editor.ask("text_document_definition", lsp.DefinitionParams(**at))
    assert (found.uri, place(found.range)) == (editor.uri(file), where)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (
            "extend turn:\n  choose a sa‸fe space",
            "```rules\n# pond.rules, line 19\na space is safe if it is not mud\n```",
        ),
        ("# Use ``` well.\ncounter e‸ggs = 0", "````rules\n# Use ``` well.\ncounter eggs = 0\n````"),
        ("extend turn:\n  choose an unocc‸upied space", "Of a space: no piece is on it. Cards do not count."),
        ("extend turn:\n  mo‸ve", "```rules\nmove THING to PLACE\n```"),
        ("extend turn:\n  choose a non‸sense", None),
    ],
)
def test_hover(editor, text, shown):
    found = editor.ask("text_document_hover", lsp.HoverParams(**editor.type(HEAD + text)))
    assert (found and found.contents.value) == shown


def test_formatting(editor):
    def edits(text):
        document = editor.type(text)["text_document"]
        return editor.ask(
            "text_document_formatting", lsp.DocumentFormattingParams(document, lsp.FormattingOptions(2, True))
        )

    (edit,) = edits('Game  "🐸"\r\nturn :\r\n\tyou win # 🐸')
    assert edit.new_text == 'game "🐸"\n\nturn:\n    you win  # 🐸\n'
    assert edit.range == lsp.Range(lsp.Position(0, 0), lsp.Position(2, 13))
    assert not edits(POND) and not edits("playres  2")


def test_colours_tell_a_keyword_from_a_name(editor):
    document = editor.type('turn:\n  set turn to 12  # "x"')["text_document"]
    data = editor.ask("text_document_semantic_tokens_full", lsp.SemanticTokensParams(document)).data
    assert list(data) == [0, 0, 4, 0, 0, 1, 2, 3, 0, 0, 0, 9, 2, 0, 0, 0, 3, 2, 2, 0, 0, 4, 5, 4, 0]


def test_the_glossary_keeps_to_the_reference():
    code = " ".join(re.findall("`[^`]+`", (ROOT / "docs/reference.md").read_text(encoding="utf-8").replace("```", "")))
    compass = {"east", "west", "south", "southeast", "southwest"}
    assert (BUILT_IN | ROUTES).keys() - compass <= set(re.findall(r"\w+", code))
