# yaml-language-server: $schema=../../docs/pipeline.schema.json
# AdventureWorks' internet sales, with their margin.
name: adventure-works
source:
  url: jdbc:sqlserver://oltp.example:1433;databaseName=AdventureWorks
  username: tidemark
  password-env: SOURCE_PASSWORD
warehouse:
  url: jdbc:sqlserver://dw.example:1433;databaseName=Warehouse
  username: tidemark
  password-env: WAREHOUSE_PASSWORD
facts:
  - table: fact.InternetSales
    query-file: internet-sales.sql
