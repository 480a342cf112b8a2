package io.tidemark.source.cdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.jdbc.Database;
import io.tidemark.model.TableName;
import io.tidemark.testing.Sales;
import io.tidemark.testing.TestPipeline;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tables are found by name, since a listing can wait for someone's open CREATE TABLE. */
class TableLookupTest {
  @RegisterExtension final TestPipeline pipeline = Sales.pipeline();

  @Test
  void aJobLoadsAndFollowsWithoutListingTheTables() {
    // Nothing blocks a listing on the sandbox, so one table's row is made to fail instead.
    pipeline.source.execute(
        """
        CREATE TABLE staging.Trap (ID int);
        ALTER VIEW sys.tables RENAME TO plain_tables;
        CREATE VIEW sys.tables AS SELECT object_id, name, schema_id,
          is_tracked_by_cdc / (name <> 'trap')::int AS is_tracked_by_cdc FROM sys.plain_tables\
        """);
    try (Database source = source()) {
      assertThatThrownBy(() -> source.call(sql -> new Catalog(sql).tableNames()))
          .hasMessageContaining("division by zero");
    }

    pipeline.init().start().awaitPublished();
    pipeline.source.execute(Sales.insert(1, 1, 1, 1, "5"));

    Sales.assertTotalsMatch(pipeline);
  }

  @Test
  void aNameIsFoundInAnyCaseAndTheExactSpellingWins() {
    pipeline.source.execute(
        """
        CREATE TABLE staging."Twin" (ID int);
        CREATE TABLE staging."TWIN" (ID int);
        CREATE TABLE staging."οδοσ" (ID int)\
        """);

    assertThat(find("staging", "Twin")).contains("staging.Twin");
    assertThat(find("staging", "TWIN")).contains("staging.TWIN");
    assertThat(find("STAGING", "ΟΔΟΣ")).contains("staging.οδοσ");
    assertThat(find("public", "Twin")).isEmpty();
  }

  private Optional<String> find(String schema, String name) {
    try (Database source = source()) {
      return source
          .call(sql -> new Catalog(sql).table(new TableName(schema, name)))
          .map(table -> table.name().toString());
    }
  }

  private Database source() {
    return new Database(pipeline.config().source(), pipeline.config().tuning());
  }
}
