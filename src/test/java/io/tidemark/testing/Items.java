package io.tidemark.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A small archived table, and a short history of it. */
public final class Items {
  public static final String TABLE = "shop.Items";
  public static final String INSTANCE = "shop_Items";
  public static final String INSERT_TWO =
      "INSERT INTO shop.Items VALUES (1, 'bolt', 1.50), (2, 'nut', 0.25)";
  public static final String UPDATE_FIRST = "UPDATE shop.Items SET price = 1.75 WHERE id = 1";
  public static final String DELETE_SECOND = "DELETE FROM shop.Items WHERE id = 2";

  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private Items() {}

  /** A pipeline that only archives the table, not yet initialized. */
  public static TestPipeline pipeline() {
    return in(TestPipeline.create());
  }

  public static TestPipeline in(TestPipeline pipeline) {
    pipeline.source.execute(
        "CREATE SCHEMA shop",
        "CREATE TABLE shop.Items (id int PRIMARY KEY, name varchar(20), price decimal(9,2))",
        "CALL sys.sp_cdc_enable_db()",
        "CALL sys.sp_cdc_enable_table('shop', 'Items', NULL)");
    return pipeline.define("archive: {tables: [shop.Items]}");
  }

  /** Nineteen columns, of which the last two are of (max) types. */
  public static void createWide(TestPipeline pipeline) {
    pipeline.source.execute(
        "CREATE TABLE shop.Wide (id int PRIMARY KEY, %s, notes text, photo bytea)"
            .formatted(
                IntStream.rangeClosed(2, 17).mapToObj(n -> "c" + n + " int").collect(joining(","))),
        "CALL sys.sp_cdc_enable_table('shop', 'Wide', NULL)");
  }

  public static List<JsonNode> changes(TestPipeline pipeline, String table, String... options) {
    String[] arguments =
        Stream.concat(Stream.of("changes", table, "--json"), Stream.of(options))
            .toArray(String[]::new);
    return pipeline.cli(arguments).exitsWith(0).out().lines().map(Items::json).toList();
  }

  public static JsonNode json(String text) {
    try {
      return JSON.readTree(text);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Commits within one tick of the source's clock share their time. */
  public static void awaitNextTick(TestPipeline pipeline) {
    String now = pipeline.source.value("SELECT GETDATE() + interval '10 ms'");
    pipeline.eventually(
        () -> assertThat(pipeline.source.value("SELECT GETDATE() > '" + now + "'")).isEqualTo("t"));
  }

  /** Purges every change made so far, and returns the new low mark. */
  public static String purge(TestPipeline pipeline, String instance) {
    awaitNextTick(pipeline);
    String now = pipeline.source.value("SELECT GETDATE()");
    pipeline.eventually(
        () ->
            assertThat(
                    pipeline.source.count(
                        "cdc.lsn_time_mapping WHERE tran_end_time > '" + now + "'"))
                .isPositive());
    pipeline.source.execute(
        "CALL sys.sp_cdc_cleanup_change_table('%s', sys.fn_cdc_get_max_lsn())".formatted(instance));
    assertThat(pipeline.source.count("cdc." + instance + "_CT")).isZero();
    return pipeline.source.value("SELECT sys.fn_cdc_get_min_lsn('" + instance + "')");
  }
}
