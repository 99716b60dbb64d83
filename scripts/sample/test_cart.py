import unittest

from cart import Line, cart_total


class CartTest(unittest.TestCase):
    def test_lines_add_up(self) -> None:
        self.assertEqual(cart_total([Line("hazel", 400, 2), Line("oak", 950, 1)]), 1750)

    def test_ten_plants_get_the_discount(self) -> None:
        self.assertEqual(cart_total([Line("willow", 200, 10)]), 1700)
