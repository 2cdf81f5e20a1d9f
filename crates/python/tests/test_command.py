import subprocess
import sys

import forerun


def test_the_command_has_the_packages_version_and_its_own_exit_codes(command, spec):
    assert command("--version").stdout == f"forerun {forerun.__version__}\n"
    assert command("order", "--no-such-option", check=False).returncode == 2
    refused = command("run", spec(), check=False)
    assert refused.returncode == 3
    assert 'forerun.run(spec, algorithms={"mine": ...})' in refused.stderr


def test_the_command_starts_without_numpy():
    subprocess.run([sys.executable, "-c", "import sys, _forerun; assert 'numpy' not in sys.modules"], check=True)
