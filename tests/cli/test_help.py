import re

import pytest

from tests.support import run
from tests.test_public_surface import commands
from urdutc.classifiers.catalog import CLASSIFIERS
from urdutc.features.scorers import SCORERS


@pytest.mark.parametrize("group", [[], ["corpus"]])
def test_no_summary_is_cut_off(group):
    assert "..." not in run(*group, "--help").stdout.partition("Commands:")[2]


@pytest.mark.parametrize("name", ["classify", "train", "benchmark", "ablate"])
def test_few_options_come_first_and_none_is_lost(name):
    shown = run(name, "--help").stdout
    first, *_, last = re.findall(r"^(\w.*):\n((?:  .*\n)+)", shown, re.M)
    assert first[0] == "Options" and len(re.findall(r"^  -", first[1], re.M)) <= 12
    assert last[0].startswith("Reading" if name == "classify" else "Research settings")
    flags = [flag for option in dict(commands())[f"urdutc {name}"].params for flag in option.opts if flag[0] == "-"]
    assert [flag for flag in flags if flag not in shown] == []


@pytest.mark.parametrize(
    ("name", "flag"), [("preprocess", "--stopwords"), ("evaluate", "--labels"), ("corpus audit", "--seed")]
)
def test_a_command_can_move_a_shared_option_to_its_first_section(name, flag):
    first_section = run(*name.split(), "--help").stdout.partition("\nOptions:\n")[2].partition("\n\n")[0]
    assert f"\n  {flag} " in first_section


def test_the_help_has_the_names_in_the_tables():
    shown = "".join(run("benchmark", "--help").stdout.split())
    assert ",".join(SCORERS) in shown and ",".join(CLASSIFIERS) in shown
