-- Stock on hand. The source overwrites these rows, and fact.StockHolding_AsOf has their past.
SELECT StockItemID,
       BinLocation,
       SUM(QuantityOnHand) AS [On Hand],
       SUM(QuantityOnHand * LastCostPrice) AS [Value At Cost],
       SUM(LastStocktakeQuantity) AS [At Last Stocktake],
       SUM(CASE WHEN QuantityOnHand <= ReorderLevel THEN TargetStockLevel - QuantityOnHand ELSE 0 END) AS [To Reorder]
FROM Warehouse.StockItemHoldings
GROUP BY StockItemID, BinLocation
ORDER BY BinLocation;
