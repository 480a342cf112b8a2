-- Online orders that were not cancelled, at the cost that held on the day of the sale.
-- LineTotal is a computed column. `check` warns that the join to the costs is on no unique key:
-- periods of one product that overlap would count a line twice, and a gap would drop it.
SELECT OrderDate = CAST(h.OrderDate AS date),
       h.TerritoryID,
       Subcategory = ISNULL(s.[Name], N'Other'),
       Product = p.[Name],
       Quantity = SUM(d.OrderQty),
       Revenue = SUM(d.LineTotal),
       Cost = SUM(d.OrderQty * c.StandardCost),
       Margin = SUM(d.LineTotal - d.OrderQty * c.StandardCost),
       Customers = COUNT(DISTINCT h.CustomerID)
FROM Sales.SalesOrderDetail AS d
INNER JOIN Sales.SalesOrderHeader AS h ON h.SalesOrderID = d.SalesOrderID
INNER JOIN Production.Product AS p ON p.ProductID = d.ProductID
LEFT OUTER JOIN Production.ProductSubcategory AS s ON s.ProductSubcategoryID = p.ProductSubcategoryID
INNER JOIN Production.ProductCostHistory AS c
        ON c.ProductID = d.ProductID
       AND CAST(h.OrderDate AS date) BETWEEN CAST(c.StartDate AS date) AND ISNULL(CAST(c.EndDate AS date), '99991231')
WHERE h.OnlineOrderFlag = 1 AND h.[Status] <> 6
GROUP BY CAST(h.OrderDate AS date), h.TerritoryID, ISNULL(s.[Name], N'Other'), p.[Name];
