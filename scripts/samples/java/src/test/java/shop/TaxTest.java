package shop;

import org.junit.jupiter.api.Test;

class TaxTest {
    @Test
    void rate() {}
}
