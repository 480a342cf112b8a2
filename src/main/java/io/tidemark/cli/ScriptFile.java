package io.tidemark.cli;

import io.tidemark.config.Endpoint;
import io.tidemark.config.SavedText;
import io.tidemark.config.Tuning;
import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Retries;
import io.tidemark.load.ScriptLoad;
import io.tidemark.model.Printable;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;

/** A script that {@code sandbox --load} names. */
record ScriptFile(Path path, String text) {
  static ScriptFile read(Path path) {
    try {
      return new ScriptFile(path, SavedText.decode(Files.readAllBytes(path), path.toString()));
    } catch (IOException e) {
      throw Errors.usage(
          "%s cannot be read as text (%s). Name a script that SSMS or an editor has saved."
              .formatted(path, e.getClass().getSimpleName()));
    }
  }

  void load(String url, String password, PrintWriter report) {
    Endpoint address = new Endpoint("source", url, null, null, null);
    Database.Opener withPassword =
        (sameUrl, settings) -> {
          settings.setProperty("password", password);
          return DriverManager.getConnection(sameUrl, settings);
        };
    try (Database source = new Database(address, Tuning.DEFAULTS, Retries.NONE, withPassword)) {
      ScriptLoad.Loaded loaded = ScriptLoad.run(source, text, path.toString()).orElse(null);
      if (loaded == null) {
        report.println(path + " has run before, and is skipped.");
        return;
      }
      report.println(loaded.summary(path.toString()));
      loaded.leftOut().lines().forEach(line -> report.println("  Left out " + Printable.of(line)));
    }
  }
}
