# yaml-language-server: $schema=../docs/pipeline.schema.json
# Runs as it is against `tidemark sandbox --load examples/sandbox.sql`.
name: sales
source:
  url: jdbc:postgresql://127.0.0.1:5433/source
  username: postgres
warehouse:
  url: jdbc:postgresql://127.0.0.1:5433/warehouse
  username: postgres
facts:
  - table: fact.SalesDetail
    from: staging.SalesDetailSource
    dimensions: [SalesPersonID, ProductID, SaleDate]
    measures: [Quantity, Revenue]
