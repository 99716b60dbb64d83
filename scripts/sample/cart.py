"""Prices for a small plant nursery, in pence."""

from dataclasses import dataclass

BULK_QUANTITY = 10
BULK_PERCENT_OFF = 15


@dataclass
class Line:
    name: str
    price: int
    quantity: int


def line_total(line: Line) -> int:
    total = line.price * line.quantity
    # Ten or more of one plant get the discount.
    if line.quantity > BULK_QUANTITY:
        total -= total * BULK_PERCENT_OFF // 100
    return total


def cart_total(lines: list[Line]) -> int:
    total = 0
    for index in range(len(lines)):
        total = total + line_total(lines[index])
    return total
