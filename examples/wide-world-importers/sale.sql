-- What was invoiced. A customer who moves takes all past sales to the new city.
SELECT inv.InvoiceDate,
       cust.DeliveryCityID AS CityID,
       inv.CustomerID,
       inv.BillToCustomerID,
       inv.SalespersonPersonID AS SalespersonID,
       line.StockItemID,
       pack.PackageTypeName AS Package,
       SUM(line.Quantity) AS Quantity,
       SUM(line.ExtendedPrice - line.TaxAmount) AS NetAmount,
       SUM(line.TaxAmount) AS Tax,
       SUM(line.LineProfit) AS Profit,
       SUM(IIF(item.IsChillerStock = 1, line.Quantity, 0)) AS ChilledQuantity,
       COUNT(DISTINCT inv.InvoiceID) AS Invoices
FROM Sales.InvoiceLines AS line
INNER JOIN Sales.Invoices AS inv ON inv.InvoiceID = line.InvoiceID
INNER JOIN Sales.Customers AS cust ON cust.CustomerID = inv.CustomerID
INNER JOIN Warehouse.StockItems AS item ON item.StockItemID = line.StockItemID
INNER JOIN Warehouse.PackageTypes AS pack ON pack.PackageTypeID = line.PackageTypeID
GROUP BY inv.InvoiceDate, cust.DeliveryCityID, inv.CustomerID, inv.BillToCustomerID,
         inv.SalespersonPersonID, line.StockItemID, pack.PackageTypeName;
