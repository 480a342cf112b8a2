name: sales
source:
  url: jdbc:sqlserver://oltp:1433;databaseName=Sales
  username: tidemark
  password-env: SOURCE_PASSWORD
warehouse:
  url: jdbc:sqlserver://dw:1433;databaseName=Warehouse
  username: tidemark
  password-env: WAREHOUSE_PASSWORD
facts:
  - table: fact.SalesDetail
    from: staging.SalesDetailSource
    dimensions: [SalesPersonID, ProductID, SaleDate]
    measures: [Quantity, Revenue]
tuning:
  publish: when-staged
