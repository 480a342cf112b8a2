package io.tidemark.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EarlierReleaseTest {
  private static final String EARLIER = "earlier";

  /** Everything that the scripts create, with its definition and its rights. */
  private static final String OBJECTS =
      """
      SELECT concat(oid::regprocedure, prosrc, prosecdef, proconfig) FROM pg_proc
      WHERE oid >= 16384 AND pronamespace::regnamespace::text <> 'cdc'
      UNION ALL
      SELECT concat(c.oid::regclass, attnum, attname, atttypid::regtype, relacl, pg_get_viewdef(c.oid))
      FROM pg_class c JOIN pg_attribute ON attrelid = c.oid
      WHERE relnamespace::regnamespace::text IN ('sys', 'cdc_capture')
      UNION ALL
      SELECT concat(evtname, evtevent, evttags, evtfoid::regproc) FROM pg_event_trigger
      ORDER BY 1
      """;

  @Test
  void aSourceOfTheFirstReleaseKeepsItsDataAndGetsTodaysObjects(@TempDir Path directory)
      throws Exception {
    try (Sandbox sandbox = Sandbox.start(SourceFixture.quick(directory))) {
      sandbox.createWarehouse(EARLIER);
      try (Client db = Client.of(sandbox.jdbcUrl(EARLIER))) {
        db.run(IOUtils.toString(getClass().getResource("first-release.sql"), UTF_8));
        LogStream.createSlot(db.connection());
        db.captureTable("id int PRIMARY KEY, n int DEFAULT 7");
        db.run("CALL sys.sp_cdc_change_job('cleanup', 99)", "INSERT INTO t VALUES (1)");
      }

      sandbox.restartServer();

      try (Client db = Client.of(sandbox.jdbcUrl(EARLIER));
          Client fresh = Client.of(sandbox.jdbcUrl(Sandbox.SOURCE))) {
        db.run("UPDATE t SET n = 8");
        assertThat(db.changes("id, n")).containsExactly("2 1 7", "3 1 7", "4 1 8");
        assertThat(db.rows("SELECT retention FROM cdc.cdc_jobs")).containsExactly("0", "99");
        assertThat(db.rows("SELECT is_cdc_enabled, delayed_durability FROM sys.databases"))
            .containsExactly("1 0");
        assertThat(db.rows(OBJECTS)).containsExactlyElementsOf(fresh.rows(OBJECTS));

        db.run("CALL sys.sp_set_awkward(true)", "INSERT INTO t VALUES (2)", "UPDATE t SET n = 9");
        assertThat(db.changes("id, n")).endsWith("1 1 8", "1 2 7", "2 1 9", "2 2 9");
      }
    }
  }
}
