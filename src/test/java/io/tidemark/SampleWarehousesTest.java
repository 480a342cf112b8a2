package io.tidemark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.TestPipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The examples for Microsoft's sample databases, against the same in PostgreSQL's own SQL. */
class SampleWarehousesTest {
  private static final Map<String, String> WIDE_WORLD_IMPORTERS =
      Map.of(
          "Sale",
          """
          SELECT InvoiceDate, DeliveryCityID, CustomerID, BillToCustomerID, SalespersonPersonID, StockItemID, PackageTypeName,
                 SUM(Quantity), SUM(ExtendedPrice) - SUM(TaxAmount), SUM(TaxAmount), SUM(LineProfit),
                 SUM(Quantity * IsChillerStock::int), COUNT(DISTINCT InvoiceID)
          FROM Sales.InvoiceLines JOIN Sales.Invoices USING (InvoiceID) JOIN Sales.Customers USING (CustomerID)
          JOIN Warehouse.StockItems USING (StockItemID) JOIN Warehouse.PackageTypes USING (PackageTypeID)
          GROUP BY 1, 2, 3, 4, 5, 6, 7
          """,
          "Order",
          """
          SELECT OrderDate, l.PickingCompletedWhen::date, DeliveryCityID, CustomerID, SalespersonPersonID,
                 COALESCE(FullName, 'Not picked'), StockItemID, SUM(Quantity), SUM(Quantity - PickedQuantity),
                 COALESCE(SUM(Quantity * UnitPrice), 0), COALESCE(SUM(round(Quantity * UnitPrice * TaxRate / 100, 2)), 0),
                 COUNT(BackorderOrderID)
          FROM Sales.OrderLines l JOIN Sales.Orders USING (OrderID) JOIN Sales.Customers USING (CustomerID)
          LEFT JOIN Application.People ON PersonID = PickedByPersonID
          GROUP BY 1, 2, 3, 4, 5, 6, 7
          """,
          "Purchase",
          """
          SELECT OrderDate, SupplierID, StockItemID, PackageTypeName, IsOrderLineFinalized, SUM(OrderedOuters), SUM(ReceivedOuters),
                 SUM(OrderedOuters * QuantityPerOuter), trunc(100.0 * SUM(ReceivedOuters) / NULLIF(SUM(OrderedOuters), 0), 12)
          FROM Purchasing.PurchaseOrderLines JOIN Purchasing.PurchaseOrders USING (PurchaseOrderID)
          JOIN Warehouse.StockItems USING (StockItemID) JOIN Warehouse.PackageTypes USING (PackageTypeID)
          GROUP BY 1, 2, 3, 4, 5
          """,
          "Movement",
          """
          SELECT TransactionOccurredWhen::date, StockItemID, TransactionTypeID, CustomerID, SupplierID,
                 SUM(GREATEST(Quantity, 0)), -SUM(LEAST(Quantity, 0)), SUM(Quantity), COUNT(*)
          FROM Warehouse.StockItemTransactions GROUP BY 1, 2, 3, 4, 5
          """,
          "StockHolding",
          """
          SELECT StockItemID, BinLocation, QuantityOnHand, QuantityOnHand * LastCostPrice, LastStocktakeQuantity,
                 (QuantityOnHand <= ReorderLevel)::int * (TargetStockLevel - QuantityOnHand)
          FROM Warehouse.StockItemHoldings
          """,
          "Transaction",
          """
          SELECT TransactionDate, TransactionTypeID, PaymentMethodID, IsFinalized,
                 COALESCE((SELECT CustomerID FROM Sales.Invoices WHERE InvoiceID = t.InvoiceID), CustomerID), CustomerID, NULL::int,
                 SUM(AmountExcludingTax), SUM(TaxAmount), SUM(OutstandingBalance), COUNT(*)
          FROM Sales.CustomerTransactions t GROUP BY 1, 2, 3, 4, 5, 6
          UNION ALL
          SELECT TransactionDate, TransactionTypeID, PaymentMethodID, IsFinalized, NULL, NULL, SupplierID,
                 SUM(AmountExcludingTax), SUM(TaxAmount), SUM(OutstandingBalance), COUNT(*)
          FROM Purchasing.SupplierTransactions GROUP BY 1, 2, 3, 4, 7
          """);

  private static final String INTERNET_SALES =
      """
      SELECT OrderDate::date, TerritoryID, COALESCE(s.Name, 'Other'), p.Name, SUM(OrderQty), SUM(LineTotal),
             SUM(OrderQty * StandardCost), SUM(LineTotal - OrderQty * StandardCost), COUNT(DISTINCT CustomerID)
      FROM Sales.SalesOrderDetail JOIN Sales.SalesOrderHeader USING (SalesOrderID) JOIN Production.Product p USING (ProductID)
      LEFT JOIN Production.ProductSubcategory s USING (ProductSubcategoryID) JOIN Production.ProductCostHistory USING (ProductID)
      WHERE OnlineOrderFlag AND Status <> 6 AND daterange(StartDate::date, EndDate::date, '[]') @> OrderDate::date
      GROUP BY 1, 2, 3, 4
      """;

  @RegisterExtension final TestPipeline pipeline = TestPipeline.create();

  @Test
  void wideWorldImporters() throws IOException {
    assertThat(prepare("wide-world-importers")).doesNotContain("unique key", "is NULL", "scans");
    assertFollows(
        WIDE_WORLD_IMPORTERS,
        """
        UPDATE Sales.Customers SET DeliveryCityID = 200 WHERE CustomerID = 2;
        UPDATE Sales.Invoices SET CustomerID = 3 WHERE InvoiceID < 4;
        UPDATE Warehouse.StockItems SET IsChillerStock = NOT IsChillerStock, QuantityPerOuter = 10 WHERE StockItemID < 3;
        UPDATE Warehouse.PackageTypes SET PackageTypeName = 'Box' WHERE PackageTypeID = 2;
        UPDATE Sales.Orders SET PickedByPersonID = 1 WHERE OrderID = 3;
        UPDATE Purchasing.PurchaseOrders SET SupplierID = 3 WHERE PurchaseOrderID = 1;
        INSERT INTO Warehouse.StockItemTransactions VALUES (61, 1, 12, NULL, NULL, '2024-03-09 23:59', -0.125);
        UPDATE Warehouse.StockItemHoldings SET QuantityOnHand = QuantityOnHand - 15;
        UPDATE Sales.CustomerTransactions SET OutstandingBalance = 0, FinalizationDate = '2024-03-10' WHERE InvoiceID < 5
        """,
        """
        DELETE FROM Sales.Invoices WHERE InvoiceID = 2;
        DELETE FROM Sales.InvoiceLines WHERE InvoiceID = 2 OR Quantity > 55;
        DELETE FROM Application.People WHERE PersonID = 2;
        UPDATE Sales.OrderLines SET PickedQuantity = Quantity, PickingCompletedWhen = '2024-03-10 08:00' WHERE OrderID = 1;
        UPDATE Purchasing.PurchaseOrderLines SET OrderedOuters = 0, ReceivedOuters = 0 WHERE StockItemID = 4;
        DELETE FROM Warehouse.StockItemTransactions WHERE StockItemTransactionID < 20;
        UPDATE Warehouse.StockItemHoldings SET BinLocation = 'K-9', LastCostPrice = 0.01 WHERE StockItemID = 5;
        UPDATE Purchasing.SupplierTransactions SET FinalizationDate = NULL WHERE SupplierID = 1
        """);
  }

  @Test
  void adventureWorks() throws IOException {
    assertThat(prepare("adventure-works"))
        .containsOnlyOnce("unique key, so")
        .contains("the join to Production.ProductCostHistory (productid) is not on a unique key");
    assertFollows(
        Map.of("InternetSales", INTERNET_SALES),
        """
        UPDATE Sales.SalesOrderDetail SET UnitPriceDiscount = 0.3333 WHERE ProductID = 701;
        UPDATE Sales.SalesOrderHeader SET Status = 6 WHERE SalesOrderID = 3;
        UPDATE Sales.SalesOrderHeader SET OrderDate = '2024-03-04' WHERE SalesOrderID = 1
        """,
        """
        UPDATE Production.ProductCostHistory SET EndDate = '2024-03-03' WHERE ProductID = 702 AND EndDate IS NULL;
        INSERT INTO Production.ProductCostHistory VALUES (702, '2024-03-04', NULL, 30.0001)
        """,
        """
        UPDATE Production.Product SET ProductSubcategoryID = 1 WHERE ProductID = 700;
        DELETE FROM Production.ProductSubcategory WHERE Name = 'Pedals';
        DELETE FROM Sales.SalesOrderDetail WHERE SalesOrderID = 5
        """);
  }

  /** Returns what {@code check} says. */
  private String prepare(String example) throws IOException {
    Path folder = Path.of("examples", example).toAbsolutePath();
    String facts = Files.readString(folder.resolve("pipeline.yaml")).split("\nfacts:", 2)[1];
    pipeline.source.execute(IOUtils.toString(getClass().getResource(example + ".sql"), UTF_8));
    pipeline.define("facts:" + facts.replace("query-file: ", "query-file: " + folder + "/"));
    pipeline.cli("enable", "--apply").exitsWith(0);
    pipeline.awaitCaptured();
    return pipeline.cli("check").exitsWith(0).out();
  }

  /** Each of the changes must alter every fact. */
  private void assertFollows(Map<String, String> expected, String... changes) {
    pipeline.init().start();
    Map<String, List<String>> before = assertSame(expected);
    for (String change : changes) {
      pipeline.source.execute(change);
      Map<String, List<String>> after = assertSame(expected);
      assertThat(after.entrySet()).doesNotContainAnyElementsOf(before.entrySet());
      before = after;
    }
    pipeline.cli("verify").exitsWith(0);
  }

  private Map<String, List<String>> assertSame(Map<String, String> expected) {
    Map<String, List<String>> rows = new HashMap<>();
    expected.forEach(
        (fact, query) -> {
          pipeline.assertSame(query, "SELECT * FROM fact." + fact + "_Current");
          rows.put(fact, pipeline.source.rows(query).stream().sorted().toList());
          assertThat(rows.get(fact)).hasSizeGreaterThan(2);
        });
    return rows;
  }
}
