-- The columns of WideWorldImporters that the example reads, with made-up rows.
CREATE SCHEMA Application; CREATE SCHEMA Purchasing; CREATE SCHEMA Sales; CREATE SCHEMA Warehouse;
CREATE TABLE Application.People (PersonID int PRIMARY KEY, FullName varchar(50) NOT NULL);
CREATE TABLE Sales.Customers (CustomerID int PRIMARY KEY, DeliveryCityID int NOT NULL);
CREATE TABLE Warehouse.PackageTypes (PackageTypeID int PRIMARY KEY, PackageTypeName varchar(50) NOT NULL UNIQUE);
CREATE TABLE Warehouse.StockItems (StockItemID int PRIMARY KEY, QuantityPerOuter int NOT NULL, IsChillerStock boolean NOT NULL);
CREATE TABLE Sales.Invoices (
  InvoiceID int PRIMARY KEY, CustomerID int NOT NULL, BillToCustomerID int NOT NULL, SalespersonPersonID int NOT NULL,
  InvoiceDate date NOT NULL);
CREATE TABLE Sales.InvoiceLines (
  InvoiceLineID int PRIMARY KEY, InvoiceID int NOT NULL, StockItemID int NOT NULL, PackageTypeID int NOT NULL, Quantity int NOT NULL,
  TaxAmount decimal(18,2) NOT NULL, LineProfit decimal(18,2) NOT NULL, ExtendedPrice decimal(18,2) NOT NULL);
CREATE TABLE Sales.Orders (
  OrderID int PRIMARY KEY, CustomerID int NOT NULL, SalespersonPersonID int NOT NULL, PickedByPersonID int, BackorderOrderID int,
  OrderDate date NOT NULL, PickingCompletedWhen timestamp);
CREATE TABLE Sales.OrderLines (
  OrderLineID int PRIMARY KEY, OrderID int NOT NULL, StockItemID int NOT NULL, Quantity int NOT NULL, UnitPrice decimal(18,2),
  TaxRate decimal(18,3) NOT NULL, PickedQuantity int NOT NULL, PickingCompletedWhen timestamp);
CREATE TABLE Purchasing.PurchaseOrders (PurchaseOrderID int PRIMARY KEY, SupplierID int NOT NULL, OrderDate date NOT NULL);
CREATE TABLE Purchasing.PurchaseOrderLines (
  PurchaseOrderLineID int PRIMARY KEY, PurchaseOrderID int NOT NULL, StockItemID int NOT NULL, OrderedOuters int NOT NULL,
  ReceivedOuters int NOT NULL, PackageTypeID int NOT NULL, IsOrderLineFinalized boolean NOT NULL);
CREATE TABLE Warehouse.StockItemTransactions (
  StockItemTransactionID int PRIMARY KEY, StockItemID int NOT NULL, TransactionTypeID int NOT NULL, CustomerID int, SupplierID int,
  TransactionOccurredWhen timestamp NOT NULL, Quantity decimal(18,3) NOT NULL);
CREATE TABLE Warehouse.StockItemHoldings (
  StockItemID int PRIMARY KEY, QuantityOnHand int NOT NULL, BinLocation varchar(20) NOT NULL, LastStocktakeQuantity int NOT NULL,
  LastCostPrice decimal(18,2) NOT NULL, ReorderLevel int NOT NULL, TargetStockLevel int NOT NULL);
CREATE TABLE Sales.CustomerTransactions (
  CustomerTransactionID int PRIMARY KEY, CustomerID int NOT NULL, TransactionTypeID int NOT NULL, InvoiceID int, PaymentMethodID int,
  TransactionDate date NOT NULL, AmountExcludingTax decimal(18,2) NOT NULL, TaxAmount decimal(18,2) NOT NULL,
  OutstandingBalance decimal(18,2) NOT NULL, FinalizationDate date,
  IsFinalized boolean GENERATED ALWAYS AS (CASE WHEN FinalizationDate IS NULL THEN false ELSE true END) STORED);
CREATE TABLE Purchasing.SupplierTransactions (
  SupplierTransactionID int PRIMARY KEY, SupplierID int NOT NULL, TransactionTypeID int NOT NULL, PaymentMethodID int,
  TransactionDate date NOT NULL, AmountExcludingTax decimal(18,2) NOT NULL, TaxAmount decimal(18,2) NOT NULL,
  OutstandingBalance decimal(18,2) NOT NULL, FinalizationDate date,
  IsFinalized boolean GENERATED ALWAYS AS (CASE WHEN FinalizationDate IS NULL THEN false ELSE true END) STORED);

CREATE TEMP VIEW made_up AS
SELECT n, date '2024-03-01' + n % 2 AS day, timestamp '2024-03-01' + n * interval '97 minutes' AS moment FROM generate_series(1, 60) n;
INSERT INTO Application.People SELECT n, 'Picker ' || n FROM made_up WHERE n <= 2;
INSERT INTO Sales.Customers SELECT n, 100 + n % 2 FROM made_up WHERE n <= 3;
INSERT INTO Warehouse.PackageTypes VALUES (1, 'Each'), (2, 'Carton');
INSERT INTO Warehouse.StockItems SELECT n, 6 * n, n = 2 FROM made_up WHERE n <= 5;
INSERT INTO Sales.Invoices SELECT n, 1 + n % 3, 1, 7, day FROM made_up WHERE n <= 12;
INSERT INTO Sales.InvoiceLines SELECT n, 1 + n % 12, 1 + n % 5, 1 + n % 2, n, 0.31 * n, 0.77 * n - 9, 2.41 * n FROM made_up;
INSERT INTO Sales.Orders SELECT n, 1 + n % 3, 7, NULLIF(n % 3, 0), NULLIF(n % 4, 0), day, moment FROM made_up WHERE n <= 12;
INSERT INTO Sales.OrderLines
SELECT n, 1 + n % 12, 1 + n % 5, n, NULLIF(n % 7, 0) * 1.37, 12.5, n / 2, CASE WHEN n % 4 > 0 THEN moment END FROM made_up;
INSERT INTO Purchasing.PurchaseOrders SELECT n, 1 + n % 2, day FROM made_up WHERE n <= 6;
INSERT INTO Purchasing.PurchaseOrderLines SELECT n, 1 + n % 6, 1 + n % 5, n, n / 3, 1 + n % 2, n % 3 = 0 FROM made_up;
INSERT INTO Warehouse.StockItemTransactions SELECT n, 1 + n % 2, 10, NULLIF(n % 2, 0), NULLIF(n % 2, 1), moment, n % 7 - 3.5 FROM made_up;
INSERT INTO Warehouse.StockItemHoldings SELECT n, 10 * n, 'L-' || n % 2, 11 * n, 4.75 * n, 25, 100 FROM made_up WHERE n <= 5;
INSERT INTO Sales.CustomerTransactions
SELECT n, 1, 1 + n % 2, NULLIF(n % 13, 0), NULLIF(n % 2, 0), day, 3.33 * n, 0.5 * n, n % 5, CASE WHEN n % 5 = 0 THEN day END FROM made_up;
INSERT INTO Purchasing.SupplierTransactions
SELECT n, 1 + n % 2, 5, NULLIF(n % 3, 0), day, 7.07 * n, 1.06 * n, n % 4, CASE WHEN n % 4 = 0 THEN day END FROM made_up;
