package io.tidemark.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.config.Endpoint;
import io.tidemark.config.Tuning;
import io.tidemark.jdbc.Database;
import io.tidemark.load.ScriptLoad;
import java.util.Optional;

/** Runs T-SQL in a source of the shared sandbox, as {@code sandbox --load} does. */
public final class Scripts {
  private Scripts() {}

  public static Optional<ScriptLoad.Loaded> load(Db source, String script) {
    Endpoint address = new Endpoint("source", source.url(), null, null, null);
    try (Database database = new Database(address, Tuning.DEFAULTS)) {
      return ScriptLoad.run(database, script, "shop.sql");
    }
  }

  /** The tables that the manual's examples use. */
  public static void loadNorthwind(Db source) {
    assertThat(load(source, Manual.file("examples/northwind.sql"))).isPresent();
  }
}
