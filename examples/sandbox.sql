-- The source tables of sandbox.yaml, sales.yaml and orders.yaml, for the sandbox:
--   tidemark sandbox --load examples/sandbox.sql

CREATE SCHEMA staging;
GO

CREATE TABLE staging.SalesDetailSource (
  ID int PRIMARY KEY,
  SalesPersonID int,
  ProductID int NOT NULL,
  SaleDate date NOT NULL,
  Quantity int NOT NULL,
  Revenue decimal(19, 4) NOT NULL
);

INSERT INTO staging.SalesDetailSource VALUES
  (1, 1, 1001, '2024-03-01', 2, 199.98),
  (2, 1, 1001, '2024-03-01', 1, 99.99),
  (3, 2, 1002, '2024-03-02', 5, 62.50);
GO

CREATE SCHEMA Sales;
GO

CREATE TABLE Sales.SalesOrderHeader (
  SalesOrderID int PRIMARY KEY,
  SalesPersonID int,
  OrderDate datetime2(0) NOT NULL,
  Status smallint NOT NULL,
  Freight decimal(19, 4) NOT NULL
);

CREATE TABLE Sales.SalesOrderDetail (
  SalesOrderDetailID int PRIMARY KEY,
  SalesOrderID int NOT NULL REFERENCES Sales.SalesOrderHeader,
  ProductID int NOT NULL,
  OrderQty smallint NOT NULL,
  UnitPrice decimal(19, 4) NOT NULL
);

INSERT INTO Sales.SalesOrderHeader VALUES
  (1, 1, '2024-03-01 09:30', 5, 4.90),
  (2, 2, '2024-03-02 16:05', 1, 12.00),
  (3, 2, '2024-03-02 17:40', 6, 4.90);

INSERT INTO Sales.SalesOrderDetail VALUES
  (1, 1, 1001, 2, 99.99),
  (2, 2, 1001, 1, 99.99),
  (3, 2, 1002, 5, 12.50),
  (4, 3, 1002, 8, 12.50);
