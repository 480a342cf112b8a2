package io.tidemark.draft;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Drafts;
import io.tidemark.testing.Manual;
import io.tidemark.testing.Scripts;
import io.tidemark.testing.TestPipeline;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What is drafted for tables of many shapes. Each draft is run, and must count every row once. */
class FactDraftTest {
  @RegisterExtension final TestPipeline pipeline = TestPipeline.create();
  @TempDir Path folder;
  private Drafts drafts;

  @BeforeEach
  void createSchema() {
    drafts = new Drafts(pipeline, folder.resolve("pipeline.yaml"));
    pipeline.source.execute("CREATE SCHEMA s");
  }

  @Test
  void aKeyThatMayBeNullOrBrokenIsJoinedWithoutLosingRows() {
    pipeline.source.execute(
        """
        CREATE TABLE s.Store (Firm int, Store int, RegionID int, PRIMARY KEY (Firm, Store));
        CREATE TABLE s.Buyer (ID int PRIMARY KEY, CountryID int);
        CREATE TABLE s.Item (ID int PRIMARY KEY, BrandID int, Price int);
        CREATE TABLE s.Sale (
          ID int PRIMARY KEY, Shop int, Firm int NOT NULL, Buyer int NOT NULL, Item int NOT NULL REFERENCES s.Item, Amount int,
          FOREIGN KEY (Firm, Shop) REFERENCES s.Store, FOREIGN KEY (Item) REFERENCES s.Item);
        INSERT INTO s.Store VALUES (1, 2, 12), (2, 1, 21);
        INSERT INTO s.Buyer VALUES (1, 44);
        INSERT INTO s.Item VALUES (1, 7, 1000);
        INSERT INTO s.Sale VALUES (1, 2, 1, 1, 1, 10), (2, NULL, 1, 1, 1, 20), (3, 1, 2, 99, 1, 40);
        ALTER TABLE s.Sale ADD FOREIGN KEY (Buyer) REFERENCES s.Buyer NOT VALID
        """);

    assertThat(active(drafts.define("s.Sale")))
        .filteredOn(line -> line.contains("JOIN"))
        .containsExactly(
            "LEFT JOIN s.store s ON s.firm = t.firm AND s.store = t.shop",
            "LEFT JOIN s.buyer b ON b.id = t.buyer",
            "JOIN s.item i ON i.id = t.item");
    assertThat(run("SELECT * FROM fact.Sale_Current"))
        .containsExactlyInAnyOrder(
            "2|1|1|1|12|44|7|10|1", "NULL|1|1|1|NULL|44|7|20|1", "1|2|99|1|21|NULL|7|40|1");
  }

  @Test
  void twoKeysToOneTableASelfReferenceAndACycleEachGetOneJoin() {
    pipeline.source.execute(
        """
        CREATE TABLE s.Port (ID int PRIMARY KEY, CountryID int, LastTrip int);
        CREATE TABLE s.Trip (
          ID int PRIMARY KEY, From_ID int REFERENCES s.Port, To_ID int REFERENCES s.Port, Previous int REFERENCES s.Trip, Miles int);
        ALTER TABLE s.Port ADD FOREIGN KEY (LastTrip) REFERENCES s.Trip;
        INSERT INTO s.Port VALUES (1, 31, NULL), (2, 44, NULL);
        INSERT INTO s.Trip VALUES (1, 1, 2, NULL, 100), (2, 2, 1, 1, 110), (3, 2, 1, 1, 120)
        """);

    String draft = drafts.define("s.Trip");

    assertThat(active(draft)).filteredOn(line -> line.contains("JOIN")).hasSize(3);
    assertThat(draft).contains("-- , t2.miles AS previous_miles").doesNotContain("lead to");
    assertThat(run("SELECT from_countryid, to_countryid, Miles, NumRows FROM fact.Trip_Current"))
        .containsExactlyInAnyOrder("31|44|100|1", "44|31|230|2");
  }

  @Test
  void columnsGetTheirRolesFromTypesKeysAndNames() {
    pipeline.source.execute(
        """
        CREATE TABLE s.Reading (
          ID bigint PRIMARY KEY, MeterID int, ModifiedDate timestamp, Taken timestamp, Billed date, Status smallint,
          AmountPaid int, "SpaID" int, Cost decimal(9,2), Twice int GENERATED ALWAYS AS (AmountPaid * 2) STORED,
          Odd int GENERATED ALWAYS AS (cardinality(ARRAY[MeterID])) STORED,
          Weight float8, Note text, Flag boolean, RowGuid uuid, Photo bytea, Doc xml, Salary int);
        CALL sys.sp_mask_column('s', 'Reading', 'Salary');
        INSERT INTO s.Reading (ID, MeterID, Taken, AmountPaid, Cost) VALUES
          (1, 5, '2024-03-01 01:00', 3, 0.25), (2, 5, '2024-03-01 23:59', 4, 1.5)
        """);

    String draft = drafts.define("s.Reading");

    assertThat(active(draft))
        .containsSequence(
            "SELECT",
            "t.meterid,",
            "CAST(t.taken AS date) AS taken,",
            "t.SpaID,",
            "SUM(t.amountpaid) AS amountpaid,",
            "SUM(t.cost) AS cost,",
            "SUM(t.twice) AS twice,",
            "COUNT_BIG(*) AS NumRows");
    assertThat(draft)
        .contains(
            "-- , t.id\n",
            "-- , t.billed\n",
            "-- , t.status\n",
            "-- , t.rowguid\n",
            "-- , SUM(CAST(t.weight AS decimal(19,4))) AS weight  -- a float",
            "-- , SUM(t.salary) AS salary  -- masked",
            "-- Left out t.odd: odd is a computed column",
            "-- Left out t.photo: a fact cannot keep the type varbinary.",
            "-- Left out t.doc:");
    assertThat(run("SELECT * FROM fact.Reading_Current"))
        .containsExactly("5|2024-03-01|NULL|7|1.75|14|2");
  }

  @Test
  void linesTakeTheirDayFromTheirHeaderAndKeepTheKeysOfOtherParents() {
    pipeline.source.execute(
        """
        CREATE TABLE s.Product (ID int PRIMARY KEY, Launched date);
        CREATE TABLE s.Invoice (ID int PRIMARY KEY, Issued date);
        CREATE TABLE s.InvoiceLine (Product int REFERENCES s.Product, Invoice int REFERENCES s.Invoice);
        CREATE TABLE s.CartItem (Product int REFERENCES s.Product)
        """);

    assertThat(drafts.run("s.InvoiceLine").exitsWith(0).out())
        .contains("Dimensions:  product, issued\n");
    assertThat(
            new Drafts(pipeline, folder.resolve("cart.yaml")).run("s.CartItem").exitsWith(0).out())
        .contains("Dimensions:  product, launched\n");
  }

  @Test
  void linesSumTheirQuantityAndItsPriceAndOfferTheOtherNumbers() {
    pipeline.source.execute(
        """
        CREATE TABLE s.Line (
          ID int PRIMARY KEY, ListPrice decimal(9,2), OrderQty int, UnitPrice decimal(9,2), TaxRate decimal(5,3),
          DiscountPercent int, Weight decimal(9,2), OpportunityAmount decimal(9,2));
        INSERT INTO s.Line VALUES (1, 9, 2, 7.5, 0.19, 10, 0.4, 2.85), (2, 5, 3, 4, 0.07, 0, 1.1, 0.84)
        """);

    String draft = drafts.define("s.Line");

    assertThat(draft)
        .contains(
            "-- , t.listprice\n",
            "-- , t.unitprice\n",
            "-- , t.taxrate\n",
            "-- , t.discountpercent\n",
            "-- , SUM(t.weight) AS weight\n");
    assertThat(run("SELECT * FROM fact.Line_Current"))
        .isEqualTo(
            pipeline.source.rows(
                "SELECT SUM(OrderQty), SUM(OpportunityAmount), SUM(OrderQty * UnitPrice), COUNT(*)"
                    + " FROM s.Line"));
  }

  @Test
  void aTableWithNoKeyAndNoNumberIsCounted() {
    pipeline.source.execute(
        "CREATE TABLE s.Log (Line text); INSERT INTO s.Log VALUES ('a'), ('a')");

    drafts.define("s.Log");

    assertThat(run("SELECT * FROM fact.Log_Current")).containsExactly("2");
  }

  @Test
  void aJoinThatThePlannerRefusesIsLeftInAComment() {
    pipeline.source.execute(
        """
        CREATE TABLE s.Blob (Hash bytea PRIMARY KEY, OwnerID int);
        CREATE TABLE s.Person (ID int PRIMARY KEY);
        CREATE TABLE s.Copy (ID int PRIMARY KEY, Hash bytea REFERENCES s.Blob, EditedBy int REFERENCES s.Person, Size int);
        INSERT INTO s.Copy VALUES (1, NULL, NULL, 5)
        """);

    assertThat(drafts.define("s.Copy"))
        .contains("-- Not joined: ", "-- LEFT JOIN s.blob b", "-- LEFT JOIN s.person p");
    assertThat(run("SELECT * FROM fact.Copy_Current")).containsExactly("5|1");
  }

  @Test
  void oddNamesStayText() {
    String longName = "é".repeat(30);
    pipeline.source.execute(
        """
        CREATE TABLE s."Par]ent: #1" ("Key" int PRIMARY KEY, "auditid" int, "Group ID" int);
        CREATE TABLE s."Bad\nline" (ID int PRIMARY KEY);
        CREATE TABLE s."Order's ""Lines"" ${X}" (
          "Order" int REFERENCES s."Par]ent: #1", "Group ID" int, AuditID int, NumRows int, SourceRows int, "XMin" int,
          "x] FROM y; --" int, "a\n, 1 AS b" int, "c\u2028d" int, Bad int REFERENCES s."Bad\nline",
          "Qty" int, "QTY" int, "%1$s1" int, "%1$s2" int, "50%% ?" int);
        INSERT INTO s."Par]ent: #1" VALUES (1, 2, 3);
        INSERT INTO s."Order's ""Lines"" ${X}" VALUES (1, 4, 5, 6, 7, 8, 9, 0, 0, NULL, 10, 11, 12, 13, 14)
        """
            .formatted(longName));

    String draft = drafts.define("s.[Order's \"Lines\" ${X}]");

    assertThat(draft)
        .contains("Left out t.[a\\u000A, 1 AS b]", "Left out t.[c\\u2028d]", "s.[Bad\\u000Aline]");
    assertThat(Manual.file(drafts.file().toString())).contains("\nname: order-s-lines-x\n");
    assertThat(run("SELECT * FROM fact.\"Order's \"\"Lines\"\" ${X}_Current\""))
        .containsExactly("1|4|5|NULL|2|3|6|7|8|9|10|11|12|13|14|1");
  }

  @Test
  void aWideTableWithALongNameIsCutToWhatAQueryMayHave() {
    String table = "s." + "w".repeat(60);
    pipeline.source.execute(
        each(25, "CREATE TABLE s.P%1$d (ID int PRIMARY KEY, G%1$d_ID int)", ";"),
        "ALTER TABLE s.P1 " + each(53, "ADD A%d text", ","),
        "CREATE TABLE %s (ID int PRIMARY KEY, %s, %s)"
            .formatted(
                table,
                each(25, "K%1$d int NOT NULL DEFAULT 1 REFERENCES s.P%1$d", ","),
                each(180, "M%1$d int DEFAULT %1$d", ",")),
        each(25, "INSERT INTO s.P%d VALUES (1)", ";"),
        "INSERT INTO " + table + " VALUES (1), (2)");

    assertThat(drafts.define(table))
        .contains(
            "at most 24 tables",
            "-- , SUM(t.m175) AS m175  -- a query has at most 200 columns",
            "Left out 3 more columns of s.p1");
    assertThat(run("SELECT K25, M174, NumRows FROM fact." + "w".repeat(44) + "_Current"))
        .containsExactly("1|348|2");
  }

  @Test
  void whatIsOfferedCanBeTaken() {
    Scripts.loadNorthwind(pipeline.source);

    String draft = drafts.define("OrderDetails").split("  - table: dim", 2)[0];
    String offered =
        draft
            .lines()
            .filter(line -> line.contains("-- , ") && !line.contains("SUM("))
            .map(line -> line.replaceFirst(".*?-- ", "").replaceFirst("( AS \\w+)?(  -- .*)?$", ""))
            .collect(joining());
    pipeline.define(
        draft.replace("-- , ", ", ").replace("-- LEFT", "LEFT").stripTrailing() + offered);

    assertThat(draft).contains("-- LEFT JOIN dbo.categories c ON c.categoryid = p.categoryid");
    assertThat(run("SELECT OrderID, ProductName, Discount FROM fact.OrderDetails_Current"))
        .containsExactlyInAnyOrderElementsOf(
            pipeline.source.rows(
                "SELECT OrderID, ProductName, Discount::decimal(19,4) FROM dbo.OrderDetails"
                    + " JOIN dbo.Products USING (ProductID)"));
  }

  private List<String> run(String onWarehouse) {
    pipeline.cli("enable", "--apply").exitsWith(0);
    pipeline.awaitCaptured();
    assertThat(pipeline.cli("check").exitsWith(0).out())
        .doesNotContain("can multiply rows", "drops the rows");
    pipeline.init().start().awaitPublished();
    pipeline.cli("verify").exitsWith(0);
    return pipeline.warehouse.rows(onWarehouse);
  }

  private static List<String> active(String draft) {
    return draft.lines().map(String::strip).filter(line -> !line.matches("(--|#).*")).toList();
  }

  private static String each(int count, String format, String separator) {
    return IntStream.rangeClosed(1, count).mapToObj(format::formatted).collect(joining(separator));
  }
}
