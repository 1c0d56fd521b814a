"""Answers an editor's requests, and checks each open file a moment after it or a base or a sheet of it has changed."""

import asyncio
import os
from collections.abc import Mapping
from functools import partial
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from rulesrun.dsl.diagnostics import RulesError, Span, whole_file_span
from rulesrun.dsl.named_files import base_paths, sheet_paths
from rulesrun.dsl.rulefile import RuleFile
from rulesrun.dsl.syntax import files
from rulesrun.dsl.syntax.formatter import format_text

from ..checking import check_rule_file
from ..output.saving import file_stamp
from . import hover, names, semantic_tokens
from .completion import completions
from .diagnostics import to_lsp_diagnostic, to_quick_fixes
from .document import EditorDocument

_DEBOUNCE_SECONDS = 0.15  # Seconds without a keystroke before a check starts.
_POLL_SECONDS = 0.5  # A base or a sheet may be saved by another program, of which not every editor tells.


class RulesLanguageServer(LanguageServer):
    """Holds the open documents, by their URI."""

    def __init__(self) -> None:
        # Whole texts, since pygls would apply an edit by its own idea of where lines end.
        super().__init__("rulesrun", version("rulesrun"), text_document_sync_kind=lsp.TextDocumentSyncKind.Full)
        self.documents: dict[str, EditorDocument] = {}
        self.quick_fixes: dict[str, list[lsp.CodeAction]] = {}  # For the text as it was last checked.
        self.checking: asyncio.Task[None] | None = None
        self.stale: dict[str, None] = {}
        self.file_stamps: dict[str, dict[str, object]] = {}  # By URI: its bases and sheets, as they were last checked.
        self.watching: asyncio.Task[None] | None = None

    def unsaved(self) -> dict[str, str]:
        """The text of each open file, by its real path."""
        return {os.path.realpath(document.file): document.text for document in self.documents.values()}

    def locate(self, at: Span) -> lsp.Location:
        """A span in any file, open or not."""
        for uri, document in self.documents.items():
            if os.path.realpath(document.file) == os.path.realpath(at.file):
                return lsp.Location(uri, document.range(at))
        try:
            source = files.read_text(Path(at.file), at.file)
        except RulesError:
            source = ""
        document = EditorDocument(at.file, source, self.workspace.position_codec)
        return lsp.Location(Path(at.file).absolute().as_uri(), document.range(at))

    def update_document(self, uri: str, source: str | None) -> None:
        """Take in a file's new text, or None once it is closed. Any open variant may depend on it."""
        self.documents.pop(uri, None)
        self.quick_fixes.pop(uri, None)
        self.file_stamps.pop(uri, None)
        if source is None:
            self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, []))
        else:
            file = to_fs_path(uri) if uri.startswith("file:") else None
            self.documents[uri] = EditorDocument(file or "untitled.rules", source, self.workspace.position_codec)
        variants = [each for each, document in self.documents.items() if "variant" in document.text.lower()]
        self._check_soon([uri, *self.stale, *variants])

    def _check_soon(self, uris: list[str]) -> None:
        self.stale = dict.fromkeys(uris)
        if self.checking:
            self.checking.cancel()
        self.checking = asyncio.get_running_loop().create_task(self._check_stale())

    async def _check_stale(self) -> None:
        await asyncio.sleep(_DEBOUNCE_SECONDS)
        for uri in list(self.stale):
            if document := self.documents.get(uri):
                read = partial(RuleFile.from_text, document.text, document.file, self.unsaved())
                # Stamped before reading, so that a save in the meantime is seen next time.
                known = [*self.file_stamps.get(uri, ()), *_needed_files({document.file: document.text})]
                stamps = {path: file_stamp(path) for path in known}
                found, sources = await asyncio.to_thread(check_rule_file, read, None, {})
                needed = _needed_files({**sources, document.file: document.text})
                self._watch_files(uri, {path: stamps.get(path, file_stamp(path)) for path in needed})
                problems = [to_lsp_diagnostic(each, document, self.locate) for each in found]
                self.quick_fixes[uri] = [
                    action
                    for each, shown in zip(found, problems, strict=True)
                    for action in to_quick_fixes(each, shown, document, uri)
                ]
                self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, problems))
            del self.stale[uri]

    def _watch_files(self, uri: str, stamps: dict[str, object]) -> None:
        self.file_stamps[uri] = stamps
        if stamps and not self.watching:
            self.watching = asyncio.get_running_loop().create_task(self._poll_files())

    async def _poll_files(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            changed = [
                uri
                for uri, stamps in self.file_stamps.items()
                if uri not in self.stale and any(file_stamp(path) != stamp for path, stamp in stamps.items())
            ]
            if changed:
                self._check_soon([*self.stale, *changed])


def _needed_files(sources: Mapping[str, str]) -> list[str]:
    return [*base_paths(sources), *sheet_paths(sources)]


def _did_open(ls: RulesLanguageServer, params: lsp.DidOpenTextDocumentParams) -> None:
    ls.update_document(params.text_document.uri, params.text_document.text)


def _did_change(ls: RulesLanguageServer, params: lsp.DidChangeTextDocumentParams) -> None:
    ls.update_document(params.text_document.uri, ls.workspace.get_text_document(params.text_document.uri).source)


def _did_close(ls: RulesLanguageServer, params: lsp.DidCloseTextDocumentParams) -> None:
    ls.update_document(params.text_document.uri, None)


def _complete(ls: RulesLanguageServer, params: lsp.CompletionParams) -> list[lsp.CompletionItem] | None:
    if not (document := ls.documents.get(params.text_document.uri)):
        return None
    line, column = document.cursor(params.position)
    known = names.names_in_scope(document, names.base_of(document, ls.unsaved()), line)
    # The word being typed is not a name to offer.
    typed = document.file, line, column
    known = [name for name in known if (name.token.at.file, *name.token.at[3:]) != typed]
    return completions(document.text_before(params.position), known)


def _hover(ls: RulesLanguageServer, params: lsp.HoverParams) -> lsp.Hover | None:
    document = ls.documents.get(params.text_document.uri)
    if not document or not (found := names.token_at(document, document.cursor(params.position))):
        return None
    line, index = found
    base = names.base_of(document, ls.unsaved())
    if name := names.resolve_name(line, index, names.names_in_scope(document, base, line.at.line)):
        sources = {**(base.sources if base else {}), document.file: files.normalize_text(document.text)}
        text: str | None = hover.describe_name(name, sources[name.token.at.file], document.file)
    else:
        text = hover.describe_word(line, index, any(line is each for each in document.lines))
    content = lsp.MarkupContent(lsp.MarkupKind.Markdown, text or "")
    return lsp.Hover(content, document.range(line.tokens[index].at)) if text else None


def _go_to_definition(ls: RulesLanguageServer, params: lsp.DefinitionParams) -> lsp.Location | None:
    document = ls.documents.get(params.text_document.uri)
    if not document or not (found := names.token_at(document, document.cursor(params.position))):
        return None
    line, index = found
    base = names.base_of(document, ls.unsaved())
    words = [token.word for token in line.tokens]
    if base and words[0] == "variant":
        return ls.locate(whole_file_span(base.file))
    if base and words[0] in ("extend", "replace", "remove", "change") and index == 1:
        # `extend turn` and `change board` name their declaration by its keyword.
        declaration = next(
            (declaration for declaration in base.declarations if declaration.kind == words[1] and not declaration.name),
            None,
        )
        if declaration:
            return ls.locate(declaration.line.tokens[0].at)
    name = names.resolve_name(line, index, names.names_in_scope(document, base, line.at.line))
    return ls.locate(name.token.at) if name else None


def _format(ls: RulesLanguageServer, params: lsp.DocumentFormattingParams) -> list[lsp.TextEdit] | None:
    if not (document := ls.documents.get(params.text_document.uri)):
        return None
    try:
        formatted = format_text(document.text, document.file)
    except RulesError:
        return None  # The diagnostics already say why.
    return [] if formatted == document.text else [lsp.TextEdit(document.full_range(), formatted)]


def _code_actions(ls: RulesLanguageServer, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    first, last = params.range.start.line, params.range.end.line
    return [
        action
        for action in ls.quick_fixes.get(params.text_document.uri, [])
        if any(each.range.start.line <= last and first <= each.range.end.line for each in action.diagnostics or ())
    ]


def _semantic_tokens(ls: RulesLanguageServer, params: lsp.SemanticTokensParams) -> lsp.SemanticTokens | None:
    document = ls.documents.get(params.text_document.uri)
    return lsp.SemanticTokens(semantic_tokens.semantic_tokens(document)) if document else None


def make_server() -> RulesLanguageServer:
    """A server with all its features, not yet started."""
    server = RulesLanguageServer()
    server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)(_did_open)
    server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)(_did_change)
    server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)(_did_close)
    server.feature(lsp.TEXT_DOCUMENT_COMPLETION)(_complete)
    server.feature(lsp.TEXT_DOCUMENT_HOVER)(_hover)
    server.feature(lsp.TEXT_DOCUMENT_DEFINITION)(_go_to_definition)
    server.feature(lsp.TEXT_DOCUMENT_FORMATTING)(_format)
    server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix]))(_code_actions)
    server.feature(lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, lsp.SemanticTokensLegend(semantic_tokens.TYPES, []))(
        _semantic_tokens
    )
    return server
