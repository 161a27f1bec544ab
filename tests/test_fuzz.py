import re
import subprocess
import sys


def test_mangled_input_opens_or_is_refused():
    run = subprocess.run([sys.executable, "-m", "tests.fuzz", "300", "0"], capture_output=True, text=True, check=False)
    assert re.fullmatch(r"300 inputs, \d{2,3} opened, 0 problems\n", run.stdout), run.stdout + run.stderr
