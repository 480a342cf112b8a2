-- Tables in the shape of Microsoft's Northwind sample, with made-up rows, for the sandbox:
--   PGPASSFILE=sandbox/pgpass psql -h 127.0.0.1 -p 5433 -U postgres source -f examples/northwind.sql

BEGIN;

CREATE SCHEMA dbo;

CREATE TABLE dbo.Categories (
  CategoryID int PRIMARY KEY,
  CategoryName varchar(15) NOT NULL
);

CREATE TABLE dbo.Products (
  ProductID int PRIMARY KEY,
  ProductName varchar(40) NOT NULL,
  CategoryID int REFERENCES dbo.Categories,
  UnitPrice decimal(19, 4)
);

CREATE TABLE dbo.Employees (
  EmployeeID int PRIMARY KEY,
  LastName varchar(20) NOT NULL,
  ReportsTo int REFERENCES dbo.Employees
);

CREATE TABLE dbo.Orders (
  OrderID int PRIMARY KEY,
  EmployeeID int REFERENCES dbo.Employees,
  OrderDate timestamp(3),
  ShippedDate timestamp(3),
  Freight decimal(19, 4),
  Currency char(3)
);

CREATE TABLE dbo.OrderDetails (
  OrderID int REFERENCES dbo.Orders,
  ProductID int REFERENCES dbo.Products,
  UnitPrice decimal(19, 4) NOT NULL,
  Quantity smallint NOT NULL,
  Discount real NOT NULL,
  PRIMARY KEY (OrderID, ProductID)
);

-- Northwind has neither these two nor a currency. They are for docs/recipes.md.
CREATE TABLE dbo.Costs (
  ProductID int REFERENCES dbo.Products,
  FromDate timestamp(3),
  ToDate timestamp(3),
  Cost decimal(19, 4) NOT NULL,
  PRIMARY KEY (ProductID, FromDate)
);

CREATE TABLE dbo.Rates (
  Currency char(3),
  RateDate date,
  Rate decimal(9, 6) NOT NULL,
  PRIMARY KEY (Currency, RateDate)
);

INSERT INTO dbo.Categories VALUES (1, 'Beverages'), (2, 'Condiments'), (3, 'Seafood');

INSERT INTO dbo.Products
SELECT n, 'Product ' || n, NULLIF(n % 4, 0), 4.5 + n * 0.75 FROM generate_series(1, 77) n;

INSERT INTO dbo.Employees
SELECT n, 'Employee ' || n, NULLIF(n / 2, 0) FROM generate_series(1, 9) n;

INSERT INTO dbo.Orders
SELECT 10248 + n, NULLIF(n % 10, 0), placed, placed + interval '3 days', n % 40 * 1.25,
       (ARRAY['USD', 'EUR', 'GBP'])[1 + n % 3]
FROM generate_series(0, 829) n, LATERAL (SELECT timestamp '2023-07-04' + n * interval '19 hours') d (placed);

INSERT INTO dbo.OrderDetails
SELECT OrderID, ProductID, UnitPrice, 1 + (OrderID + line) % 24, OrderID % 4 * 0.05
FROM dbo.Orders, generate_series(0, OrderID % 4) line, dbo.Products
WHERE ProductID = 1 + (OrderID * 5 + line * 13) % 77;

INSERT INTO dbo.Costs
SELECT ProductID, since::timestamp, until::timestamp, UnitPrice * share
FROM dbo.Products, (VALUES ('2023-01-01', '2024-01-01', 0.6), ('2024-01-01', NULL, 0.7)) p (since, until, share);

INSERT INTO dbo.Rates
SELECT code, date '2023-07-01' + n, rate + n % 30 * drift
FROM generate_series(0, 729) n, (VALUES ('USD', 1, 0), ('EUR', 1.07, 0.001), ('GBP', 1.25, 0.001)) c (code, rate, drift);

COMMIT;
