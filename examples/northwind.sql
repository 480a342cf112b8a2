-- Tables in the shape of Microsoft's Northwind sample, with made-up rows. The manual's examples use them:
--   tidemark sandbox --load examples/northwind.sql

CREATE TABLE dbo.Categories (
  CategoryID int PRIMARY KEY,
  CategoryName nvarchar(15) NOT NULL
);

CREATE TABLE dbo.Products (
  ProductID int PRIMARY KEY,
  ProductName nvarchar(40) NOT NULL,
  CategoryID int REFERENCES dbo.Categories,
  UnitPrice money
);

CREATE TABLE dbo.Employees (
  EmployeeID int PRIMARY KEY,
  LastName nvarchar(20) NOT NULL,
  ReportsTo int REFERENCES dbo.Employees
);

CREATE TABLE dbo.Orders (
  OrderID int PRIMARY KEY,
  EmployeeID int REFERENCES dbo.Employees,
  OrderDate datetime,
  ShippedDate datetime,
  Freight money,
  Currency char(3)
);

CREATE TABLE dbo.OrderDetails (
  OrderID int REFERENCES dbo.Orders,
  ProductID int REFERENCES dbo.Products,
  UnitPrice money NOT NULL,
  Quantity smallint NOT NULL,
  Discount real NOT NULL,
  PRIMARY KEY (OrderID, ProductID)
);

-- Northwind has neither these two nor a currency. They are for docs/recipes.md.
CREATE TABLE dbo.Costs (
  ProductID int REFERENCES dbo.Products,
  FromDate datetime,
  ToDate datetime,
  Cost money NOT NULL,
  PRIMARY KEY (ProductID, FromDate)
);

CREATE TABLE dbo.Rates (
  Currency char(3),
  RateDate date,
  Rate decimal(9, 6) NOT NULL,
  PRIMARY KEY (Currency, RateDate)
);
GO

CREATE VIEW dbo.SalesByCategory AS
SELECT c.CategoryName, SUM(d.Quantity * d.UnitPrice) AS Revenue
FROM dbo.OrderDetails d
JOIN dbo.Products p ON p.ProductID = d.ProductID
JOIN dbo.Categories c ON c.CategoryID = p.CategoryID
GROUP BY c.CategoryName;
GO

-- The rows are computed from the numbers 0 to 999.
CREATE TABLE dbo.Digits (n int PRIMARY KEY);
CREATE TABLE dbo.Numbers (n int PRIMARY KEY);
INSERT INTO dbo.Digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
INSERT INTO dbo.Numbers SELECT a.n * 100 + b.n * 10 + c.n FROM dbo.Digits a, dbo.Digits b, dbo.Digits c;

INSERT INTO dbo.Categories VALUES (1, N'Beverages'), (2, N'Condiments'), (3, N'Seafood');

INSERT INTO dbo.Products
SELECT n, CONCAT('Product ', n), NULLIF(n % 4, 0), 4.5 + n * 0.75 FROM dbo.Numbers WHERE n BETWEEN 1 AND 77;

INSERT INTO dbo.Employees
SELECT n, CONCAT('Employee ', n), NULLIF(n / 2, 0) FROM dbo.Numbers WHERE n BETWEEN 1 AND 9;

INSERT INTO dbo.Orders
SELECT 10248 + n, NULLIF(n % 10, 0),
       DATEADD(hour, n * 19, CAST('20230704' AS datetime)), DATEADD(hour, n * 19, CAST('20230707' AS datetime)),
       n % 40 * 1.25, CASE n % 3 WHEN 0 THEN 'USD' WHEN 1 THEN 'EUR' ELSE 'GBP' END
FROM dbo.Numbers WHERE n < 830;

INSERT INTO dbo.OrderDetails
SELECT o.OrderID, p.ProductID, p.UnitPrice, 1 + (o.OrderID + line.n) % 24, o.OrderID % 4 * 0.05
FROM dbo.Orders o
JOIN dbo.Digits line ON line.n <= o.OrderID % 4
JOIN dbo.Products p ON p.ProductID = 1 + (o.OrderID * 5 + line.n * 13) % 77;

INSERT INTO dbo.Costs SELECT ProductID, '20230101', '20240101', UnitPrice * 0.6 FROM dbo.Products;
INSERT INTO dbo.Costs SELECT ProductID, '20240101', NULL, UnitPrice * 0.7 FROM dbo.Products;

INSERT INTO dbo.Rates
SELECT c.Code, DATEADD(day, n, CAST('20230701' AS date)), c.Rate + n % 30 * c.Drift
FROM dbo.Numbers, (VALUES ('USD', 1.00, 0.000), ('EUR', 1.07, 0.001), ('GBP', 1.25, 0.001)) c (Code, Rate, Drift)
WHERE n < 730;

DROP TABLE dbo.Numbers;
DROP TABLE dbo.Digits;
