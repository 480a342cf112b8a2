-- What was ordered, and how much of it has been picked. An order has no picker at first.
SELECT o.OrderDate,
       PickedDate = CAST(l.PickingCompletedWhen AS date),
       CityID = c.DeliveryCityID,
       o.CustomerID,
       SalespersonID = o.SalespersonPersonID,
       Picker = ISNULL(p.FullName, N'Not picked'),
       l.StockItemID,
       Quantity = SUM(l.Quantity),
       Unpicked = SUM(l.Quantity - l.PickedQuantity),
       NetAmount = SUM(l.Quantity * ISNULL(l.UnitPrice, 0)),
       Tax = SUM(ROUND(l.Quantity * ISNULL(l.UnitPrice, 0) * l.TaxRate * 0.01, 2)),
       BackorderedLines = COUNT(o.BackorderOrderID)
FROM Sales.OrderLines l WITH (NOLOCK)
JOIN Sales.Orders o WITH (NOLOCK) ON o.OrderID = l.OrderID
JOIN Sales.Customers c WITH (NOLOCK) ON c.CustomerID = o.CustomerID
LEFT JOIN [Application].People p WITH (NOLOCK) ON p.PersonID = o.PickedByPersonID
GROUP BY o.OrderDate, CAST(l.PickingCompletedWhen AS date), c.DeliveryCityID, o.CustomerID,
         o.SalespersonPersonID, ISNULL(p.FullName, N'Not picked'), l.StockItemID;
GO
