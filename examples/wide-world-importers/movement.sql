-- Stock that came in and went out each day. An issue has a negative quantity.
SELECT CONVERT(date, TransactionOccurredWhen) AS MovementDate,
       StockItemID,
       TransactionTypeID,
       CustomerID,
       SupplierID,
       SUM(CASE WHEN Quantity > 0 THEN Quantity ELSE 0 END) AS Received,
       SUM(CASE WHEN Quantity < 0 THEN -Quantity ELSE 0 END) AS Issued,
       SUM(Quantity) AS NetQuantity,
       COUNT(*) AS Movements
FROM Warehouse.StockItemTransactions
GROUP BY CONVERT(date, TransactionOccurredWhen), StockItemID, TransactionTypeID, CustomerID, SupplierID;
