"""Converts diagnostics to those of the Language Server Protocol."""

from collections.abc import Callable

from lsprotocol import types as lsp

from rulesrun.dsl.diagnostics import Diagnostic, Span, whole_file_span

from .document import EditorDocument

_SEVERITIES = {"error": lsp.DiagnosticSeverity.Error, "warning": lsp.DiagnosticSeverity.Warning}


def to_lsp_diagnostic(
    diagnostic: Diagnostic, document: EditorDocument, locate: Callable[[Span], lsp.Location]
) -> lsp.Diagnostic:
    """A fault in a base shows on the line that names the base, with a link to its own place."""
    at, message, related = diagnostic.at, f"{diagnostic.message}\n{diagnostic.hint}", None
    if at.file != document.file:
        related = [lsp.DiagnosticRelatedInformation(locate(at), diagnostic.message)]
        message = f"in {at.file}:{at.line}: {message}" if at.line else f"in {at.file}: {message}"
        at = next(
            (line.at for line in document.lines if line.tokens[0].word == "variant"), whole_file_span(document.file)
        )
    severity = _SEVERITIES[diagnostic.severity]
    return lsp.Diagnostic(document.range(at), message, severity, source="rulesrun", related_information=related)
