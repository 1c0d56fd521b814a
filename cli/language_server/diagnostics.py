"""Converts diagnostics to those of the Language Server Protocol."""

from collections.abc import Callable

from lsprotocol import types as lsp

from rulesrun.dsl.diagnostics import Diagnostic, Edit, Span, whole_file_span

from .document import EditorDocument

_SEVERITIES = {"error": lsp.DiagnosticSeverity.Error, "warning": lsp.DiagnosticSeverity.Warning}


def to_lsp_diagnostic(
    diagnostic: Diagnostic, document: EditorDocument, locate: Callable[[Span], lsp.Location]
) -> lsp.Diagnostic:
    """A fault in a base shows on the line that names the base, with a link to its own place."""
    at, message = diagnostic.at, f"{diagnostic.message}\n{diagnostic.hint}"
    related = [lsp.DiagnosticRelatedInformation(locate(note.at), note.message) for note in diagnostic.notes]
    if at.file != document.file:
        related.insert(0, lsp.DiagnosticRelatedInformation(locate(at), diagnostic.message))
        message = f"in {at.file}:{at.line}: {message}" if at.line else f"in {at.file}: {message}"
        at = next(
            (line.at for line in document.lines if line.tokens[0].word == "variant"), whole_file_span(document.file)
        )
    severity = _SEVERITIES[diagnostic.severity]
    return lsp.Diagnostic(document.range(at), message, severity, source="rulesrun", related_information=related or None)


def to_quick_fixes(
    diagnostic: Diagnostic, shown: lsp.Diagnostic, document: EditorDocument, uri: str
) -> list[lsp.CodeAction]:
    """A code action for each fix that edits this document."""

    def to_text_edit(edit: Edit) -> lsp.TextEdit:
        at = edit.at
        start, end = document.position(at.line, at.column), document.position(at.end_line, at.end_column)
        past_the_end = document.full_range().end
        last = len(document.starts)
        whole = lsp.Range(past_the_end if at.line > last else start, past_the_end if at.end_line > last else end)
        return lsp.TextEdit(whole, edit.text)

    return [
        lsp.CodeAction(
            fix.title[:1].upper() + fix.title[1:],
            lsp.CodeActionKind.QuickFix,
            [shown],
            is_preferred=len(diagnostic.fixes) == 1,
            edit=lsp.WorkspaceEdit({uri: [to_text_edit(edit) for edit in fix.edits]}),
        )
        for fix in diagnostic.fixes
        if all(edit.at.file == document.file for edit in fix.edits)
    ]
