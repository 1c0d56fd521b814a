"""Whatever parses either resolves to well-formed IR and plays, or is refused with a message."""

import random

import pytest

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import RulesError
from support.kit import kit, rules_of
from support.mutations import assert_located, outcome
from support.random_rules import RuleGenerator


@pytest.mark.parametrize("tries", [120, pytest.param(3000, marks=pytest.mark.slow)])
def test_generated_rules_never_crash(tries):
    generator, accepted = RuleGenerator(random.Random(tries)), 0
    for _ in range(tries):
        text = kit(*generator.parts())
        try:
            rules = rules_of(text)
        except RulesError as error:
            assert_located(error.diagnostics, error.sources)
        else:
            accepted += 1
            assert ir.Rules.model_validate_json(rules.model_dump_json()) == rules
            outcome(text, "kit.rules", steps=10)
    assert 0 < accepted < tries
