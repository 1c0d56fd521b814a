"""Answers an editor's requests, and checks each open file a moment after it or one of its bases has changed."""

import asyncio
import os
from functools import partial
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from rulesrun.dsl.diagnostics import RulesError, Span, whole
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.dsl.syntax import files
from rulesrun.dsl.syntax.formatter import format_text

from ..checking import check_rule_file
from . import hover, names, semantic_tokens
from .completion import completions
from .diagnostics import problem
from .document import Page

_PAUSE = 0.15  # Seconds without a keystroke before a check starts.


class Server(LanguageServer):
    """Holds the open files as pages, by their URI."""

    def __init__(self) -> None:
        # Whole texts, since pygls would apply an edit by its own idea of where lines end.
        super().__init__("rulesrun", version("rulesrun"), text_document_sync_kind=lsp.TextDocumentSyncKind.Full)
        self.pages: dict[str, Page] = {}
        self.checking: asyncio.Task[None] | None = None
        self.stale: dict[str, None] = {}

    def unsaved(self) -> dict[str, str]:
        """The text of each open file, by its real path."""
        return {os.path.realpath(page.file): page.text for page in self.pages.values()}

    def locate(self, at: Span) -> lsp.Location:
        """A span in any file, open or not."""
        for uri, page in self.pages.items():
            if os.path.realpath(page.file) == os.path.realpath(at.file):
                return lsp.Location(uri, page.range(at))
        try:
            source = files.read(Path(at.file), at.file)
        except RulesError:
            source = ""
        page = Page(at.file, source, self.workspace.position_codec)
        return lsp.Location(Path(at.file).absolute().as_uri(), page.range(at))

    def changed(self, uri: str, source: str | None) -> None:
        """Take in a file's new text, or None once it is closed. Any open variant may depend on it."""
        self.pages.pop(uri, None)
        if source is None:
            self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, []))
        else:
            file = to_fs_path(uri) if uri.startswith("file:") else None
            self.pages[uri] = Page(file or "untitled.rules", source, self.workspace.position_codec)
        variants = [each for each, page in self.pages.items() if "variant" in page.text.lower()]
        self.stale = dict.fromkeys([uri, *self.stale, *variants])
        if self.checking:
            self.checking.cancel()
        self.checking = asyncio.get_running_loop().create_task(self._check_stale())

    async def _check_stale(self) -> None:
        await asyncio.sleep(_PAUSE)
        for uri in list(self.stale):
            if page := self.pages.get(uri):
                read = partial(RuleFile.from_text, page.text, page.file, self.unsaved())
                found, _ = await asyncio.to_thread(check_rule_file, read, None, {})
                problems = [problem(each, page, self.locate) for each in found]
                self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, problems))
            del self.stale[uri]


def _open(ls: Server, params: lsp.DidOpenTextDocumentParams) -> None:
    ls.changed(params.text_document.uri, params.text_document.text)


def _change(ls: Server, params: lsp.DidChangeTextDocumentParams) -> None:
    ls.changed(params.text_document.uri, ls.workspace.get_text_document(params.text_document.uri).source)


def _close(ls: Server, params: lsp.DidCloseTextDocumentParams) -> None:
    ls.changed(params.text_document.uri, None)


def _complete(ls: Server, params: lsp.CompletionParams) -> list[lsp.CompletionItem] | None:
    if not (page := ls.pages.get(params.text_document.uri)):
        return None
    line, column = page.cursor(params.position)
    known = names.in_scope(page, names.base_of(page, ls.unsaved()), line)
    # The word being typed is not a name to offer.
    typed = page.file, line, column
    known = [name for name in known if (name.token.at.file, *name.token.at[3:]) != typed]
    return completions(page.before(params.position), known)


def _hover(ls: Server, params: lsp.HoverParams) -> lsp.Hover | None:
    page = ls.pages.get(params.text_document.uri)
    if not page or not (found := names.token_at(page, page.cursor(params.position))):
        return None
    line, place = found
    base = names.base_of(page, ls.unsaved())
    if name := names.meant(line, place, names.in_scope(page, base, line.at.line)):
        sources = {**(base.sources if base else {}), page.file: files.plain(page.text)}
        text: str | None = hover.of_name(name, sources[name.token.at.file], page.file)
    else:
        text = hover.of_word(line, place, any(line is each for each in page.lines))
    content = lsp.MarkupContent(lsp.MarkupKind.Markdown, text or "")
    return lsp.Hover(content, page.range(line.tokens[place].at)) if text else None


def _define(ls: Server, params: lsp.DefinitionParams) -> lsp.Location | None:
    page = ls.pages.get(params.text_document.uri)
    if not page or not (found := names.token_at(page, page.cursor(params.position))):
        return None
    line, place = found
    base = names.base_of(page, ls.unsaved())
    words = [token.word for token in line.tokens]
    if base and words[0] == "variant":
        return ls.locate(whole(base.file))
    if base and words[0] in ("extend", "replace", "remove", "change") and place == 1:
        # `extend turn` and `change board` name their part by its keyword.
        part = next((part for part in base.parts if part.sort == words[1] and not part.name), None)
        if part:
            return ls.locate(part.line.tokens[0].at)
    name = names.meant(line, place, names.in_scope(page, base, line.at.line))
    return ls.locate(name.token.at) if name else None


def _format(ls: Server, params: lsp.DocumentFormattingParams) -> list[lsp.TextEdit] | None:
    if not (page := ls.pages.get(params.text_document.uri)):
        return None
    try:
        tidy = format_text(page.text, page.file)
    except RulesError:
        return None  # The diagnostics already say why.
    return [] if tidy == page.text else [lsp.TextEdit(page.whole(), tidy)]


def _colour(ls: Server, params: lsp.SemanticTokensParams) -> lsp.SemanticTokens | None:
    page = ls.pages.get(params.text_document.uri)
    return lsp.SemanticTokens(semantic_tokens.semantic_tokens(page)) if page else None


def make_server() -> Server:
    """A server with all its features, not yet started."""
    server = Server()
    server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)(_open)
    server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)(_change)
    server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)(_close)
    server.feature(lsp.TEXT_DOCUMENT_COMPLETION)(_complete)
    server.feature(lsp.TEXT_DOCUMENT_HOVER)(_hover)
    server.feature(lsp.TEXT_DOCUMENT_DEFINITION)(_define)
    server.feature(lsp.TEXT_DOCUMENT_FORMATTING)(_format)
    server.feature(lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, lsp.SemanticTokensLegend(semantic_tokens.TYPES, []))(_colour)
    return server
