import pytest

import everyfit


def test_messages_name_flags_on_the_command_line_and_keywords_in_python(cli):
    assert "--jobs needs at least 1" in cli("count", "soma", "--jobs", 0).err
    with pytest.raises(everyfit.InputError, match=r"^`jobs` needs at least 1"):
        everyfit.count("soma", jobs=0)
