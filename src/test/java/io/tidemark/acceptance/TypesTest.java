package io.tidemark.acceptance;

import static io.tidemark.acceptance.Server.Kind.BABELFISH;
import static io.tidemark.acceptance.Server.Kind.SANDBOX;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Every type of key and measure, at its limits. Values go in and are compared as SQL literals. */
class TypesTest {
  private static final int VARIANTS = 4;

  /**
   * The dates include a day that Samoa skipped, an hour that it skipped, and a day that Java's old
   * calendar lacks.
   */
  private static final List<Column> KEYS =
      List.of(
          column("tinyint", "0; 255; 1; 2"),
          column("smallint", "-32768; 32767; 0; 1"),
          column("int", "-2147483648; 2147483647; 0; 1"),
          column("bigint", "-9223372036854775808; 9223372036854775807; 0; 1"),
          column("bit", "'0'; '1'; '0'; '1'"),
          column(
              "decimal(38,10)", "-9999999999999999999999999999.9999999999; 0.0000000001; 0; 100"),
          column("money", "-922337203685477.5807; 922337203685477.5807; 0; 0.0001"),
          column("smallmoney", "-214748.3647; 214748.3647; 0; 1.5"),
          column("char(5)", "'a'; 'abcde'; ''; ' I'"),
          column("varchar(20)", "'café'; 'it''s'; 'NULL'; '{\"a\\\",}'"),
          column("nchar(3)", "N'世'; N'İıß'; N''; N'x'"),
          column("nvarchar(20)", "N'😀'; N'שלום'; N'a\tb\nc'; N'\\N'"),
          column(
              "uniqueidentifier",
              "'00000000-0000-0000-0000-000000000000'; 'ffffffff-ffff-ffff-ffff-ffffffffffff';"
                  + " '00112233-4455-6677-8899-aabbccddeeff';"
                  + " '6f9619ff-8b86-d011-b42d-00c04fc964ff'"),
          column("date", "'0001-01-01'; '9999-12-31'; '2011-12-30'; '1582-10-10'"),
          column("time(6)", "'00:00:00'; '23:59:59.999999'; '03:30:00'; '12:00:00.000001'"),
          column(
              "datetime",
              "'1753-01-01T00:00:00'; '9999-12-31T23:59:59.997'; '2011-12-30T12:00:00.003';"
                  + " '2012-09-30T03:30:00.007'"),
          column(
              "smalldatetime",
              "'1900-01-01T00:00:00'; '2079-06-06T23:59:00'; '2011-12-30T12:00:00';"
                  + " '2012-09-30T03:30:00'"),
          column(
              "datetime2(6)",
              "'0001-01-01T00:00:00'; '9999-12-31T23:59:59.999999'; '2011-12-30T12:00:00.000001';"
                  + " '1582-10-10T03:30:00'"),
          column(
              "datetimeoffset(6)",
              "'0001-01-01T00:00:00+00:00'; '9999-12-31T23:59:59.999999+00:00';"
                  + " '2011-12-30T12:00:00.000001+05:45'; '1582-10-01T03:30:00-08:00'"));

  @RegisterExtension final Site site = new Site();
  private final TimeZone zone = TimeZone.getDefault();
  private final Locale locale = Locale.getDefault();

  private record Column(String type, List<String> literals) {
    String name() {
      return "A_" + type.replaceFirst("\\(.*", "");
    }
  }

  private static Column column(String type, String literals) {
    return new Column(type, List.of(literals.split("; ", -1)));
  }

  @AfterEach
  void restoreDefaults() {
    TimeZone.setDefault(zone);
    Locale.setDefault(locale);
  }

  @Test
  void aValueIsOneKeyByLoadAndByChangeInAnyZoneAndLocale() {
    site.capture("typed", "Keys", "ID int PRIMARY KEY, " + each(c -> c.name() + " " + c.type()));
    site.write(insertVariants("Keys", 0), "INSERT INTO typed.Keys (ID) VALUES (9)");
    site.pipeline.awaitCaptured();
    site.pipeline.define(
        "facts: [{table: fact.Keys, from: typed.Keys, dimensions: [%s], measures: [Lines: 1, ID]}]"
            .formatted(each(Column::name)));

    moveTo("Pacific/Apia", "ar-EG");
    site.pipeline.init().start().awaitPublished().stop();
    moveTo("America/St_Johns", "tr-TR");
    site.pipeline.start();
    site.write(insertVariants("Keys", 10), "INSERT INTO typed.Keys (ID) VALUES (19)");
    site.pipeline.awaitPublished();

    assertThat(site.warehouseRows("SELECT Lines, ID FROM fact.Keys_Current"))
        .containsExactlyInAnyOrder("2|10", "2|12", "2|14", "2|16", "2|28");
    for (Column column : KEYS) {
      String equal =
          IntStream.range(0, VARIANTS)
              .mapToObj(
                  i ->
                      "(ID = %s AND %s = %s)"
                          .formatted(10 + 2 * i, column.name(), column.literals().get(i)))
              .collect(joining(" OR "));
      assertThat(
              site.warehouseRows(
                  "SELECT ID FROM fact.Keys_Current WHERE %s OR (ID = 28 AND %s IS NULL)"
                      .formatted(equal, column.name())))
          .as(column.type())
          .containsExactlyInAnyOrder("10", "12", "14", "16", "28");
    }
    moveTo("Pacific/Apia", "th-TH-u-ca-buddhist-nu-thai");
    site.assertNoDrift();
    site.write("DELETE FROM typed.Keys");
    site.pipeline.awaitPublished().stop();
    assertThat(site.warehouse.count("fact.Keys_Current")).isZero();

    // A range's bounds are the only times that reach a server as parameters.
    site.warehouse.execute("UPDATE fact.Keys SET Lines = 1 WHERE A_date = '2011-12-30'");
    for (String day : List.of("A_date", "A_datetime2")) {
      site.pipeline
          .cli("verify", "--dimension", day, "--from", "2011-12-30", "--to", "2011-12-30")
          .exitsWith(1);
    }
  }

  @Test
  void aRowThatChangesAfterTheMarkIsFoundByAKeyOfAnyType() {
    site.capture(
        "typed",
        "Composite",
        "ID int, %s, PRIMARY KEY (%s)"
            .formatted(each(c -> c.name() + " " + c.type() + " NOT NULL"), each(Column::name)));
    site.capture("typed", "Guids", "K uniqueidentifier PRIMARY KEY, ID int");
    site.write(
        insertVariants("Composite", 1),
        "INSERT INTO typed.Guids SELECT A_uniqueidentifier, ID FROM typed.Composite");
    site.pipeline.awaitCaptured();
    moveTo("Pacific/Apia", "tr-TR");
    site.pipeline
        .define(
            """
            facts:
              - {table: fact.Composite, from: typed.Composite, measures: [ID]}
              - {table: fact.Guids, from: typed.Guids, measures: [ID]}
            """)
        .init()
        .start()
        .awaitPublished()
        .stop();

    site.write("UPDATE typed.Composite SET ID = ID * 100", "UPDATE typed.Guids SET ID = ID * 100");

    site.pipeline.cli("verify").exitsWith(0);
  }

  @Test
  void measuresAreSummedExactlyBeyondTheRangeOfTheirType() {
    site.capture(
        "typed",
        "Measures",
        "ID int PRIMARY KEY, T tinyint, S smallint, I int, B bigint, D decimal(28,10),"
            + " F decimal(38,30), M money, SM smallmoney");
    String row =
        "INSERT INTO typed.Measures VALUES (%s, 255, -32768, -2147483648, -9223372036854775808,"
            + " 999999999999999999.9999999999, 0.000000000000000000000000000001,"
            + " 922337203685477.5807, -214748.3647)";
    site.write(row.formatted(1), row.formatted(2), "INSERT INTO typed.Measures (ID) VALUES (0)");
    site.pipeline.awaitCaptured();
    moveTo("Asia/Kathmandu", "de-DE");
    site.pipeline
        .define(
            "facts: [{table: fact.Sums, from: typed.Measures, measures: [T, S, I, B, D, F, M,"
                + " SM]}]")
        .init()
        .start()
        .awaitPublished();

    site.write(row.formatted(3), row.formatted(4), "DELETE FROM typed.Measures WHERE ID < 2");
    site.assertNoDrift();

    assertThat(site.warehouseRows("SELECT * FROM fact.Sums_Current"))
        .containsExactly(
            "765|-98304|-6442450944|-27670116110564327424|2999999999999999999.9999999997"
                + "|0.000000000000000000000000000003|2767011611056432.7421|-644245.0941");
  }

  @Test
  void aResyncToFewerDecimalsLeavesNoneOfTheOldOnes() {
    site.skipIfSourceIs(BABELFISH, "Babelfish does not round a CAST inside a CASE");
    site.capture("typed", "Fine", "ID int PRIMARY KEY, Amount decimal(20,8)");
    site.write("INSERT INTO typed.Fine VALUES (1, 1.23456789)");
    site.pipeline.awaitCaptured();
    String fact =
        "facts: [{table: fact.Fine, from: typed.Fine, dimensions: [K: '%1$s'], measures: [M:"
            + " '%1$s']}]";
    site.pipeline.define(fact.formatted("Amount")).init().start().awaitPublished().stop();

    site.pipeline.define(fact.formatted("CAST(Amount AS decimal(20,2))")).init();
    site.pipeline.cli("resync").exitsWith(0);
    site.pipeline.start().awaitPublished();

    assertThat(site.warehouseRows("SELECT K, M FROM fact.Fine_Current"))
        .containsExactly("1.23|1.23");
  }

  @Test
  @Tag("server")
  void timesThatDifferBy100NanosecondsAreTwoKeysOrAStop() {
    site.skipIfSourceIs(SANDBOX, "PostgreSQL stops at microseconds");
    site.skipIfSourceIs(BABELFISH, "PostgreSQL stops at microseconds");
    site.capture("typed", "Ticks", "ID int PRIMARY KEY, T datetime2(7)");
    site.write("INSERT INTO typed.Ticks VALUES (1, '2024-03-01T23:59:59.9999990')");
    site.pipeline
        .define("facts: [{table: fact.Ticks, from: typed.Ticks, dimensions: [T], measures: [ID]}]")
        .init()
        .start()
        .awaitPublished();

    site.write("INSERT INTO typed.Ticks VALUES (2, '2024-03-01T23:59:59.9999991')");

    if (site.servers.warehouse().kind() == SANDBOX) {
      assertThat(site.pipeline.awaitFailure())
          .hasMessageContainingAll("fact.Ticks: T,", "seventh decimal");
      assertThat(site.warehouseRows("SELECT ID FROM fact.Ticks_Current")).containsExactly("1");
    } else {
      site.assertNoDrift();
      assertThat(site.warehouse.count("fact.Ticks_Current")).isEqualTo(2);
    }
  }

  private static String insertVariants(String table, int firstId) {
    return IntStream.range(0, VARIANTS)
        .mapToObj(i -> "(%s, %s)".formatted(firstId + i, each(c -> c.literals().get(i))))
        .map(row -> "INSERT INTO typed." + table + " VALUES " + row)
        .collect(joining("; "));
  }

  private static String each(Function<Column, String> text) {
    return KEYS.stream().map(text).collect(joining(", "));
  }

  private static void moveTo(String zone, String locale) {
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
    Locale.setDefault(Locale.forLanguageTag(locale));
  }
}
