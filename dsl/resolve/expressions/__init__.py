"""Resolves and type-checks expressions, each to one `ir.Value` or to a `Description` of any number of things.

The entry point is `dispatch.resolve_expression`. Expressions nest, so the modules that it calls need it in turn: they
reach it as `Context.resolve_expression`, which keeps the imports one-way.
"""
