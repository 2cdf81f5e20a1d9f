import pytest

import cart


@pytest.fixture(scope="module", params=[10, 90])
def total(request):
    return request.param


@pytest.fixture
def emptied():
    yield cart.subtotal([])
    cart.shipping(0)


def test_nothing():
    assert cart.__doc__


@pytest.mark.skip(reason="to have a test without a context")
def test_skipped():
    assert cart.shipping(-1) == 0


def test_shipping(total):
    assert cart.shipping(total) == (5 if total == 10 else 0)


def test_discount(total):
    assert cart.discount(total, "half") == total // 2


def test_fixture(emptied):
    assert emptied == 0


class TestCodes:
    @pytest.mark.parametrize("code", ["p|run", "a::b", 'x, "y" #\\z'])
    def test_unknown(self, code):
        assert cart.discount(8, code) == 8
