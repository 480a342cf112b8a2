package io.tidemark.acceptance;

import io.tidemark.testing.Db;
import java.util.UUID;

/** An administrator's way into a server that speaks TDS. The URL names the user. */
record TdsLogin(String url, String password) {
  /** The driver takes the last of a property that is given twice. */
  Db database(String name) {
    return new Db(
        "%s;databaseName=%s;password={%s}"
            .formatted(url.replaceFirst(";$", ""), name, password.replace("}", "}}")));
  }

  Db master() {
    return database("master");
  }

  Db createLogin(Db database, String name) {
    String secret = "Tm-" + UUID.randomUUID();
    master().execute("CREATE LOGIN %s WITH PASSWORD = '%s'".formatted(name, secret));
    database.execute("CREATE USER %1$s FOR LOGIN %1$s".formatted(name));
    return new TdsLogin(url.replaceFirst("(?i);user(name)?=[^;]*", ";user=" + name), secret)
        .database(nameOf(database));
  }

  /** A name that no database on a shared server has. */
  static String newName() {
    return "tidemark_" + UUID.randomUUID().toString().substring(0, 8);
  }

  static String nameOf(Db database) {
    return database.value("SELECT DB_NAME()");
  }
}
