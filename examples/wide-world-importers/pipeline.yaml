# yaml-language-server: $schema=../../docs/pipeline.schema.json
# The six facts of WideWorldImporters' warehouse, as totals by the source's own keys.
name: wide-world-importers
source:
  url: jdbc:sqlserver://oltp.example:1433;databaseName=WideWorldImporters
  username: tidemark
  password-env: SOURCE_PASSWORD
warehouse:
  url: jdbc:sqlserver://dw.example:1433;databaseName=Warehouse
  username: tidemark
  password-env: WAREHOUSE_PASSWORD
facts:
  - table: fact.Sale
    query-file: sale.sql
  - table: fact.Order
    query-file: order.sql
  - table: fact.Purchase
    query-file: purchase.sql
  - table: fact.Movement
    query-file: movement.sql
  - table: fact.StockHolding
    query-file: stock-holding.sql
  - table: fact.Transaction
    query-file: transaction.sql
