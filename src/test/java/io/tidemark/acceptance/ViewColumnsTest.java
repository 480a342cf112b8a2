package io.tidemark.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tidemark.testing.Orders;
import io.tidemark.testing.TestPipeline;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Edits never show a value under another column's name, on the chosen warehouse. */
class ViewColumnsTest {
  private static final String WITH_STATUS =
      Orders.FACT.replace("- SalesPersonID", "- Status\n          - SalesPersonID");

  @RegisterExtension final Site site = Mart.site();

  private TestPipeline pipeline;

  @BeforeEach
  void load() {
    pipeline = Mart.fill(site, Orders.FACT).init().start().awaitLoaded();
    pipeline.stop();
  }

  @Test
  void aLoginThatCannotSeeTheViewsKeepsTheirOrderAndFindsNoChange() {
    // Babelfish would refuse to change a view under another.
    if (site.servers.warehouse().kind() != Server.Kind.BABELFISH) {
      site.warehouse.execute("CREATE VIEW fact.Mine AS SELECT * FROM fact.OrderLines_Current");
    }
    pipeline.define(WITH_STATUS).init();
    List<String> before = columns();
    assertThat(before).endsWith("revenue", "status");

    pipeline.connectThrough(site.source.url(), blindLogin());
    assertThat(pipeline.cli("init", "--print").exitsWith(0).out()).contains("needs no change");

    pipeline.define(WITH_STATUS.replace("Revenue]", "Revenue, Lines: 1]"));
    site.warehouse.execute(pipeline.cli("init", "--print").exitsWith(0).out());
    assertThat(columns()).isEqualTo(Stream.concat(before.stream(), Stream.of("lines")).toList());
  }

  @Test
  void usersViewsFollowAColumnThatMakesWayForAnother() {
    assumeTrue(
        site.servers.warehouse().kind() == Server.Kind.SQL_SERVER,
        "Other servers refuse the edit while a view depends on the column");
    site.warehouse.execute(
        "CREATE VIEW fact.Mine AS SELECT * FROM fact.OrderLines_Current",
        "CREATE VIEW fact.Yours AS SELECT * FROM fact.Mine",
        "CREATE VIEW fact.Units AS SELECT Quantity FROM fact.OrderLines_Current");
    pipeline.define(Orders.FACT.replace("Quantity, Revenue]", "Revenue, Lines: 1]"));
    assertThat(pipeline.cli("init").exitsWith(1).err()).contains("[fact].[Units] cannot follow");

    site.warehouse.execute("DROP VIEW fact.Units");
    pipeline.init().start().awaitLoaded();
    pipeline.assertSame(
        "SELECT SUM(Revenue) FROM " + Orders.JOINED, "SELECT SUM(Revenue) FROM fact.Yours");
  }

  /** It may read every table, but no view. */
  private String blindLogin() {
    Site.Login login = site.createLogin(site.servers.warehouse(), site.warehouse);
    if (site.servers.warehouse().kind() == Server.Kind.SANDBOX) {
      site.warehouse.execute("GRANT USAGE ON SCHEMA tidemark, fact, dim, util TO " + login.name());
    }
    site.warehouse.execute(
        site
            .warehouse
            .rows(
                "SELECT CONCAT(TABLE_SCHEMA, '.', TABLE_NAME) FROM INFORMATION_SCHEMA.TABLES WHERE"
                    + " TABLE_TYPE = 'BASE TABLE' AND TABLE_SCHEMA IN ('tidemark', 'fact', 'dim',"
                    + " 'util')")
            .stream()
            .map(table -> "GRANT SELECT ON " + table + " TO " + login.name())
            .toArray(String[]::new));
    assertThatThrownBy(() -> login.database().count("fact.OrderLines_Current"))
        .hasMessageContainingAll("permission", "denied");
    return login.database().url();
  }

  private List<String> columns() {
    return site.warehouse.rows(
        "SELECT LOWER(COLUMN_NAME) FROM INFORMATION_SCHEMA.COLUMNS WHERE LOWER(TABLE_NAME) ="
            + " 'orderlines_current' ORDER BY ORDINAL_POSITION");
  }
}
