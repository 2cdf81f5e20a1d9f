"""Runs pytest in the order that forerun chose: python -m pytest -p <this module>.

New tests run first, and tests that no longer exist are ignored.
"""

import pytest

# The ids of tests, or of whole files.
ORDER: list[str] = []


# This hook follows every pytest_collection_modifyitems, so no fixture or plugin regroups the order.
@pytest.hookimpl(tryfirst=True)
def pytest_collection_finish(session: pytest.Session) -> None:
    ranks = {name: rank for rank, name in enumerate(ORDER)}

    def rank(item: pytest.Item) -> int:
        file = item.nodeid.partition("::")[0]
        return ranks.get(item.nodeid, ranks.get(file, -1))

    session.items.sort(key=rank)
