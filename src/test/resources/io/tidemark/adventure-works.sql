-- The columns of AdventureWorks that the example reads, with made-up rows. Its money is a decimal here.
CREATE SCHEMA Production; CREATE SCHEMA Sales;
CREATE TABLE Production.ProductSubcategory (ProductSubcategoryID int PRIMARY KEY, Name varchar(50) NOT NULL);
CREATE TABLE Production.Product (ProductID int PRIMARY KEY, Name varchar(50) NOT NULL, ProductSubcategoryID int);
CREATE TABLE Production.ProductCostHistory (
  ProductID int, StartDate timestamp(3), EndDate timestamp(3), StandardCost decimal(19,4) NOT NULL, PRIMARY KEY (ProductID, StartDate));
CREATE TABLE Sales.SalesOrderHeader (
  SalesOrderID int PRIMARY KEY, OrderDate timestamp(3) NOT NULL, Status smallint NOT NULL, OnlineOrderFlag boolean NOT NULL,
  CustomerID int NOT NULL, TerritoryID int);
CREATE TABLE Sales.SalesOrderDetail (
  SalesOrderID int, SalesOrderDetailID int, OrderQty smallint NOT NULL, ProductID int NOT NULL,
  UnitPrice decimal(19,4) NOT NULL, UnitPriceDiscount decimal(19,4) NOT NULL,
  LineTotal decimal(38,6) NOT NULL GENERATED ALWAYS AS (COALESCE(UnitPrice * (1.0 - UnitPriceDiscount) * OrderQty, 0.0)) STORED,
  PRIMARY KEY (SalesOrderID, SalesOrderDetailID));

INSERT INTO Production.ProductSubcategory VALUES (1, 'Helmets'), (2, 'Pedals');
INSERT INTO Production.Product SELECT 700 + n, 'Product ' || n, NULLIF(n % 3, 0) FROM generate_series(0, 3) n;
INSERT INTO Production.ProductCostHistory
SELECT ProductID, since::timestamp, until::timestamp, cost + ProductID % 10 FROM Production.Product,
  (VALUES ('2023-01-01', '2024-03-02', 8.1234), ('2024-03-03', NULL, 9.5)) periods (since, until, cost);
INSERT INTO Sales.SalesOrderHeader
SELECT n, timestamp '2024-03-01' + n * interval '5 hours', 5, n % 6 > 0, n % 3, NULLIF(n % 2, 0) FROM generate_series(1, 20) n;
INSERT INTO Sales.SalesOrderDetail
SELECT 1 + n % 20, n, 1 + n % 3, 700 + n % 7 % 4, 20.1865 + n, n % 5 * 0.0375 FROM generate_series(1, 80) n;
