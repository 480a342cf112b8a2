package io.tidemark.load;

import static java.util.stream.Collectors.joining;

import io.tidemark.jdbc.Dialect;
import io.tidemark.model.TableName;
import io.tidemark.sql.Refused;
import java.util.List;
import java.util.Locale;

/**
 * A script's names in the sandbox. They are in lower case, so that psql needs no quotes for them.
 */
final class SandboxNames {
  private SandboxNames() {}

  static String name(String typed) {
    if (!Dialect.POSTGRES.takesName(typed)) {
      throw new Refused(0, "The name " + typed + " is over PostgreSQL's 63 bytes. Shorten it.");
    }
    return Dialect.POSTGRES.quote(typed.toLowerCase(Locale.ROOT));
  }

  static String table(TableName typed) {
    return name(typed.schema()) + "." + name(typed.name());
  }

  static String list(List<String> names) {
    return names.stream().map(SandboxNames::name).collect(joining(", ", "(", ")"));
  }
}
