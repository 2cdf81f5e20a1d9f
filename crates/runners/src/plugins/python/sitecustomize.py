"""Python imports this at its start, since its folder is first in PYTHONPATH.

It loads forerun's hook as code that has no file, so that no coverage tool measures it.
"""

import os
import sys

hook = sys.modules["forerun_hook"] = type(sys)("forerun_hook")
vars(hook).update(FOLDER=os.path.dirname(__file__), FIRST_MODULES=set(sys.modules))
if sys.version_info >= (3, 9):  # noqa: UP036, since a wrapper may start any Python
    with open(os.path.join(hook.FOLDER, "forerun_hook.py"), "rb") as source:
        code = compile(source.read(), "<forerun_hook>", "exec")
    exec(code, vars(hook))
