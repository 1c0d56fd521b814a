"""Turns diagnostics into what an editor underlines."""

from collections.abc import Callable

from lsprotocol import types as lsp

from rulesrun.dsl.diagnostics import Diagnostic, Span, whole

from .document import Page

_SEVERITIES = {"error": lsp.DiagnosticSeverity.Error, "warning": lsp.DiagnosticSeverity.Warning}


def problem(diagnostic: Diagnostic, page: Page, locate: Callable[[Span], lsp.Location]) -> lsp.Diagnostic:
    """A fault in a base shows on the line that names the base, with a link to its own place."""
    at, message, related = diagnostic.at, f"{diagnostic.message}\n{diagnostic.hint}", None
    if at.file != page.file:
        related = [lsp.DiagnosticRelatedInformation(locate(at), diagnostic.message)]
        message = f"in {at.file}:{at.line}: {message}" if at.line else f"in {at.file}: {message}"
        at = next((line.at for line in page.lines if line.tokens[0].word == "variant"), whole(page.file))
    severity = _SEVERITIES[diagnostic.severity]
    return lsp.Diagnostic(page.range(at), message, severity, source="rulesrun", related_information=related)
