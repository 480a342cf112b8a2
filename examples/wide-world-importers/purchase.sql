-- What was ordered from suppliers. They ship outers, each of which holds several units.
SELECT po.OrderDate,
       po.SupplierID,
       line.StockItemID,
       pack.PackageTypeName AS Package,
       line.IsOrderLineFinalized AS IsFinalized,
       SUM(line.OrderedOuters) AS OrderedOuters,
       SUM(line.ReceivedOuters) AS ReceivedOuters,
       SUM(line.OrderedOuters * item.QuantityPerOuter) AS OrderedUnits,
       100.0 * SUM(line.ReceivedOuters) / NULLIF(SUM(line.OrderedOuters), 0) AS PercentReceived
FROM Purchasing.PurchaseOrderLines AS line
JOIN Purchasing.PurchaseOrders AS po ON po.PurchaseOrderID = line.PurchaseOrderID
JOIN Warehouse.StockItems AS item ON item.StockItemID = line.StockItemID
JOIN Warehouse.PackageTypes AS pack ON pack.PackageTypeID = line.PackageTypeID
GROUP BY po.OrderDate, po.SupplierID, line.StockItemID, pack.PackageTypeName, line.IsOrderLineFinalized;
