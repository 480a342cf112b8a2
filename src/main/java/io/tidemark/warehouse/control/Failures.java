package io.tidemark.warehouse.control;

import static java.util.Objects.requireNonNull;

import io.tidemark.jdbc.Sql;
import io.tidemark.jdbc.Values;
import io.tidemark.model.TidemarkException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;

/** The errors that ended a job, kept where they can be read while Flink is down. */
public record Failures(Sql sql, String feed) {
  public record Failure(String code, String message, Instant time) {}

  public void record(TidemarkException error) throws SQLException {
    sql.update(
        "INSERT INTO tidemark.Failure (Pipeline, Code, Message, FailedAt) SELECT Name, ?, ?, "
            + sql.dialect().now()
            + " FROM tidemark.Pipeline WHERE Name = ?",
        error.code().name(),
        error.detail(),
        feed);
  }

  public Optional<Failure> last() throws SQLException {
    return sql.first(
        "SELECT Code, Message, FailedAt FROM tidemark.Failure WHERE Pipeline = ?"
            + " ORDER BY FailureID DESC OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY",
        row ->
            new Failure(
                row.getString(1),
                row.getString(2),
                requireNonNull(Values.instant(row, "FailedAt"))),
        feed);
  }
}
