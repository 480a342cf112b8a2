package io.tidemark.compile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.ir.Expr;
import io.tidemark.jdbc.Dialect;
import io.tidemark.model.SqlType;
import io.tidemark.model.TableName;
import io.tidemark.model.ValueType;
import io.tidemark.sql.Parser;
import io.tidemark.sql.Query;
import io.tidemark.sql.Refused;
import io.tidemark.tsql.TsqlWriter;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The sandbox has none of SQL Server's collations, so these compile against a catalog that does.
 */
class CollationsTest {
  private static final TableName NAME = new TableName("dbo", "t");
  private static final SourceSchema.Table TABLE =
      new SourceSchema.Table(
          NAME,
          List.of(
              text("ci", "Latin1_General_CI_AS"),
              text("cs", "Latin1_General_CS_AS"),
              text("ai", "Latin1_General_CI_AI")));

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          a.ci = b.ci => UPPER(ci); UPPER(ci)
          a.cs = b.cs => cs; cs
          a.ci = b.cs COLLATE Latin1_General_BIN2 => ci; (cs COLLATE Latin1_General_BIN2)
          a.ai COLLATE Latin1_General_CI_AS = b.cs => UPPER((ai COLLATE Latin1_General_CI_AS)); UPPER(cs)
          """)
  void keysAreInUpperCaseIfTheirCollationIgnoresCase(String on, String keys) {
    assertThat(keysOf("SELECT COUNT(*) AS n FROM t a JOIN t b ON " + on)).isEqualTo(keys);
  }

  @Test
  void soIsWhatIsCountedAsDistinct() {
    assertThat(keysOf("SELECT COUNT(DISTINCT ci) AS n, COUNT(DISTINCT cs) AS m FROM t"))
        .isEqualTo("UPPER(ci), cs");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
          t a JOIN t b ON a.ci = b.cs => differs between the tables
          t a JOIN t b ON a.ai = b.ai => ignores accents
          t a JOIN t b ON a.ci = b.ci COLLATE database_default => Name the collation
          (SELECT ci FROM t UNION ALL SELECT ci COLLATE Latin1_General_CS_AS FROM t) u => Write the same in each
          """)
  void whatTheWarehouseCannotCompareAlikeIsRefused(String from, String reason) {
    assertThatThrownBy(() -> keysOf("SELECT COUNT(*) AS n FROM " + from))
        .isInstanceOf(Refused.class)
        .hasMessageContaining(reason);
  }

  @Test
  void ctesCannotDeepenAnExpressionWithoutBound() {
    String ctes =
        IntStream.range(1, 18)
            .mapToObj(
                i -> ", c%s AS (SELECT x%s AS x FROM c%s)".formatted(i, " + 1".repeat(140), i - 1))
            .collect(Collectors.joining());

    assertThatThrownBy(
            () ->
                keysOf(
                    "WITH c0 AS (SELECT LEN(ci) AS x FROM t)"
                        + ctes
                        + " SELECT SUM(x) AS n FROM c17"))
        .isInstanceOf(Refused.class)
        .hasMessageContaining("too deep");
  }

  /** Those that the source is asked for, input by input. */
  private static String keysOf(String query) {
    Compiler.Compiled compiled =
        new Compiler(new AsInferred(), Dialect.SQL_SERVER).compile(Parser.query(query), false);
    if (!compiled.obstacles().isEmpty()) {
      throw compiled.obstacles().get(0);
    }
    return compiled.inputs().stream()
        .map(
            input ->
                input.keys().stream()
                    .map(new TsqlWriter(Expr::text)::write)
                    .collect(Collectors.joining(", ")))
        .collect(Collectors.joining("; "));
  }

  private static SourceSchema.Column text(String name, String collation) {
    return new SourceSchema.Column(name, new SqlType("varchar", 10, 0), collation);
  }

  private static final class AsInferred implements SourceSchema {
    @Override
    public Table table(Query.Table named) {
      return TABLE;
    }

    @Override
    public Optional<ValueType> typeOf(Table table, Expr value) {
      return value.type().valueType();
    }
  }
}
