-- Both ledgers. A customer's entry names who is billed, and its invoice names who bought.
-- A payment has no invoice. IsFinalized is a computed column.
WITH Ledger AS (
    SELECT t.TransactionDate, t.TransactionTypeID, t.PaymentMethodID, t.IsFinalized,
           COALESCE(inv.CustomerID, t.CustomerID) AS CustomerID,
           t.CustomerID AS BillToCustomerID,
           NULL AS SupplierID,
           t.AmountExcludingTax, t.TaxAmount, t.OutstandingBalance
    FROM Sales.CustomerTransactions t
    LEFT JOIN Sales.Invoices inv ON inv.InvoiceID = t.InvoiceID
    UNION ALL
    SELECT TransactionDate, TransactionTypeID, PaymentMethodID, IsFinalized,
           NULL, NULL, SupplierID,
           AmountExcludingTax, TaxAmount, OutstandingBalance
    FROM Purchasing.SupplierTransactions
)
SELECT TransactionDate, TransactionTypeID, PaymentMethodID, IsFinalized,
       CustomerID, BillToCustomerID, SupplierID,
       SUM(AmountExcludingTax) AS NetAmount,
       SUM(TaxAmount) AS Tax,
       SUM(OutstandingBalance) AS Outstanding,
       COUNT(*) AS Entries
FROM Ledger
GROUP BY TransactionDate, TransactionTypeID, PaymentMethodID, IsFinalized, CustomerID, BillToCustomerID, SupplierID;
