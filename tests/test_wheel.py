import os
import subprocess
import sys
import zipfile

from tests.support import ROOT, SPORTS


def test_the_wheel_holds_all_that_it_needs(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        assert {"urdutc/py.typed", "urdutc/corpora/news4.toml", "urdutc/resources/page/main.js"} <= set(
            wheel.namelist()
        )
    program = f"import urdutc.bundled as b, urdutc; print(b.bundled('resources'), urdutc.classify({SPORTS!a}).label)"
    environment = os.environ | {"PYTHONPATH": f"{tmp_path / 'site'}{os.pathsep}{os.environ['PYTHONPATH']}"}
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.stdout == f"{tmp_path / 'site/urdutc/resources'} sports\n"
