"""Rules of the code and of the tests that no linter knows."""

import ast
import re
import subprocess
import sys

import pytest

from tests.support import ROOT
from tests.test_public_surface import commands
from urdutc.cli.console import worded
from urdutc.errors import Message

PACKAGE = ROOT / "urdutc"
MODULES = {path: ast.parse(path.read_text(encoding="utf-8")) for path in sorted(PACKAGE.rglob("*.py"))}
LIBRARY = {path: tree for path, tree in MODULES.items() if PACKAGE / "cli" not in path.parents}


def strings(tree):
    return [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str)]


def test_no_library_message_names_a_flag():
    found = [
        (path.name, text)
        for path, tree in LIBRARY.items()
        for text in strings(tree)
        if re.search(r"(^|\s|\()--[a-z]", text) and "pip install" not in text
    ]
    assert found == []


def test_every_setting_that_advice_names_has_a_flag():
    flags = {
        flag for _, command in commands() for option in command.params for flag in option.opts + option.secondary_opts
    }
    named = {
        name
        for tree in LIBRARY.values()
        for text in strings(tree)
        if not text.startswith("/")  # a route
        for name in re.findall(r"(?<![\w\\)\].])\{([a-z_]+)\}", text)
    }
    assert len(named) > 15
    assert {name for name in named if worded(Message("", f"{{{name}}}")) not in flags} <= {"year"}  # of a URL's pattern


def test_no_module_uses_anothers_private_names():
    for path, tree in MODULES.items():
        own = {
            node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        }
        own |= {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
        own |= {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        used = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
        used |= {alias.name for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) for alias in node.names}
        standard = {"_replace", "_asdict", "_fields", "_exit"}
        assert {name for name in used - own - standard if re.match("_[a-zA-Z]", name)} == set(), path


def test_help_cites_no_file_that_an_installed_user_lacks():
    for path, command in commands():
        assert "docs/" not in command.help + "".join(getattr(option, "help", "") or "" for option in command.params), (
            path
        )


@pytest.mark.parametrize(("host", "refused"), [("127.0.0.1", False), ("outside.invalid", True)])
def test_the_loopback_guard_is_on_here_and_in_subprocesses(host, refused):
    # The event alone is raised, so nothing is looked up even where the guard is missing.
    program = f"import sys; sys.audit('socket.getaddrinfo', {host!r}, 80, 0, 0, 0)"
    assert (
        "isn't loopback" in subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr
    ) == refused
    if refused:
        with pytest.raises(PermissionError):
            exec(program)
