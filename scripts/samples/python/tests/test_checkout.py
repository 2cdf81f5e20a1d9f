import cart


def test_free():
    assert cart.shipping(60) == 0


def test_everything():
    total = cart.subtotal([30, 40])
    assert cart.shipping(cart.discount(total, "half")) == 5
    assert cart.shipping(cart.discount(total, "")) == 0
