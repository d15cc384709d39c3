from itertools import islice

import pytest

from tests.fuzzing import TARGETS, inputs


@pytest.mark.parametrize("target", TARGETS, ids=lambda target: target.__name__)
def test_a_parser_gives_a_sound_result_or_a_plain_error(target):
    for text in islice(inputs(TARGETS[target], 1), 400):
        target(text)
