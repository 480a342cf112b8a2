package io.tidemark.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class CatalogTest extends SourceFixture {
  @Test
  void delayedDurabilityShowsAsItWasSet() throws SQLException {
    assertThat(db.value("SELECT delayed_durability FROM sys.databases")).isEqualTo("0");
    db.run("CALL sys.sp_set_delayed_durability(2)");
    assertThat(db.value("SELECT delayed_durability FROM sys.databases")).isEqualTo("2");
    db.refuses("CALL sys.sp_set_delayed_durability(3)", "2 (forced), not 3");
  }

  @Test
  void aMaskShowsUntilItIsRemoved() throws SQLException {
    db.captureTable("a int, b int");
    db.run("CALL sys.sp_mask_column('public', 'T', '[B]', true)");
    assertThat(columnsWhere("is_masked = 1")).containsExactly("b");
    db.run("CALL sys.sp_mask_column('public', 't', 'b', false)");
    assertThat(columnsWhere("is_masked = 0")).containsExactly("a", "b");
    db.refuses("CALL sys.sp_mask_column('public', 't', 'c')", "no column of t named 'c'");
  }

  @Test
  void onlyADefaultHasADefaultObject() throws SQLException {
    db.captureTable(
        "a int GENERATED ALWAYS AS IDENTITY, b int DEFAULT 1, c int GENERATED ALWAYS AS (b)"
            + " STORED");
    assertThat(columnsWhere("default_object_id = 0")).containsExactly("a", "c");
    assertThat(columnsWhere("default_object_id > 0")).containsExactly("b");
  }

  @Test
  void aCapturedPrimaryKeyGoesOnlyWithItsTableOrItsInstance() throws SQLException {
    db.captureTable("id int PRIMARY KEY, n int");
    db.refuses("ALTER TABLE t DROP CONSTRAINT t_pkey", "Msg 22979");
    db.refuses("ALTER TABLE t DROP COLUMN id", "Msg 22979");
    db.run("ALTER TABLE t ALTER id TYPE bigint", "DROP TABLE t");

    db.captureTable("id int PRIMARY KEY, n int");
    db.run("CALL sys.sp_cdc_disable_table('public', 't', 'all')", "ALTER TABLE t DROP COLUMN id");
    assertThat(columnsWhere("true")).containsExactly("n");
  }

  private List<String> columnsWhere(String condition) throws SQLException {
    return db.rows(
        "SELECT name FROM sys.columns WHERE object_id = 't'::regclass::int AND %s ORDER BY name"
            .formatted(condition));
  }
}
