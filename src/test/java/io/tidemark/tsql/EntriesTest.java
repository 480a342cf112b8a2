package io.tidemark.tsql;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.TestPipeline;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An entry of a {@code from} fact has T-SQL's meaning on the sandbox too, as in a query. */
class EntriesTest {
  @RegisterExtension final TestPipeline pipeline = TestPipeline.create();

  @BeforeEach
  void capture() {
    pipeline.source.execute(
        "CREATE SCHEMA dbo; CREATE TABLE dbo.Sales (ID int PRIMARY KEY, Sold date, Code"
            + " varchar(10), Qty int, Price numeric(9,2))",
        "INSERT INTO dbo.Sales VALUES (1, '2024-01-31', '20240205', NULL, 1.75), (2, '2023-05-05',"
            + " 'old', 5, 1)",
        "CALL sys.sp_cdc_enable_db()",
        "CALL sys.sp_cdc_enable_table('dbo', 'Sales', NULL)");
  }

  @Test
  void entriesAreTranslatedEvenWherePostgresWouldTakeThemAsTyped() {
    pipeline
        .define(
            """
            facts:
              - table: fact.Sales
                from: dbo.Sales
                where: DATEDIFF(year, '20240101', Sold) >= 0
                dimensions:
                  - SoldYear: YEAR(Sold)
                  - DateKey: CONVERT(char(8), Sold, 112)
                  - Due: TRY_CONVERT(date, Code, 112)
                  - Tag: CONCAT(Code, '/', MONTH(Sold))
                measures:
                  - Units: ISNULL(Qty, 1)
                  - ByCast: CAST(Price AS int)
                  - ByConvert: CONVERT(int, Price)
            """)
        .init()
        .start();
    pipeline.assertSame(
        "SELECT '2024|20240131|2024-02-05|20240205/1|1|1|1'", "SELECT * FROM fact.Sales_Current");

    pipeline.source.execute(
        "UPDATE dbo.Sales SET Sold = '2025-03-01', Code = 'none', Qty = 4 WHERE ID = 1");

    pipeline.assertSame(
        "SELECT '2025|20250301|NULL|none/3|4|1|1'", "SELECT * FROM fact.Sales_Current");
  }

  @Test
  void checkNamesAFunctionThatIsLeftOut() {
    pipeline.define(
        """
        facts:
          - table: fact.Sales
            from: dbo.Sales
            dimensions:
              - Sound: SOUNDEX(Code)
            measures: [Qty]
        """);

    assertThat(pipeline.cli("check").out()).contains("The sandbox does not translate SOUNDEX");
  }
}
