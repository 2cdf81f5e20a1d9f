package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;

class CartTest {
    @Test
    void slow() throws InterruptedException {
        Thread.sleep(1200);
    }

    @Test
    void fails() {
        assertEquals(1, 2);
    }

    @Test
    @Disabled
    void parked() {}
}
