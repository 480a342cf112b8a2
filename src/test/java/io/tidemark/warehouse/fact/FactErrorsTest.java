package io.tidemark.warehouse.fact;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.TransientFault;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class FactErrorsTest {
  /** Otherwise a verify that has filled the warehouse would soon scan the source again. */
  @Test
  void aLackOfRoomStaysOneWhenItsFactIsNamed() {
    RuntimeException named =
        FactErrors.named("fact.Sales", TransientFault.forLackOfRoom("full", new SQLException()));

    assertThat(named).hasMessage("fact.Sales: full");
    assertThat(((TransientFault) named).isLackOfRoom()).isTrue();
  }
}
