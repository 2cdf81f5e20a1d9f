"""A small program to measure."""


def subtotal(prices: list[int]) -> int:
    total = 0
    for price in prices:
        total += price
    return total


def discount(total: int, code: str) -> int:
    if code == "half":
        return total // 2
    return total


def shipping(total: int) -> int:
    if total > 50:
        return 0
    return 5
