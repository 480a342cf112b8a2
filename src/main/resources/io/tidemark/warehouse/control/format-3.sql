ALTER TABLE tidemark.Fact ADD ViewShape ${text} NULL;
INSERT INTO tidemark.Upkeep (Pipeline) SELECT Name FROM tidemark.Pipeline WHERE Name NOT IN (SELECT Pipeline FROM tidemark.Upkeep);
ALTER TABLE tidemark.Fact ADD ReachedTime ${moment} NULL;
ALTER TABLE tidemark.Fact ADD ReachedLSN varchar(22) NULL;
ALTER TABLE tidemark.Fact ADD AwaitsRebuild int NULL;
ALTER TABLE tidemark.Fact ADD Closes int NULL;
ALTER TABLE tidemark.Fact ADD LastVersionID bigint NULL;
ALTER TABLE tidemark.Publish ADD UnknownFrom ${moment} NULL;
ALTER TABLE tidemark.Publish ADD AfterItsTime int NULL;
ALTER TABLE tidemark.Input ADD TableID int NULL;
ALTER TABLE tidemark.Input ADD LayerTable int NULL;
CREATE TABLE tidemark.FactVersion (
  FactID int NOT NULL,
  Version int NOT NULL,
  Definition ${text} NOT NULL,
  ColumnNames ${text} NOT NULL,
  ReplacedAuditID bigint NULL,
  EmptiedAuditID bigint NULL,
  PRIMARY KEY (FactID, Version)
);
UPDATE tidemark.Fact SET Closes = 1 WHERE SetAsideRows IS NOT NULL;
UPDATE tidemark.Fact SET ReachedLSN = (SELECT p.MarkLSN FROM tidemark.Pipeline p WHERE p.Name = Pipeline);
UPDATE tidemark.Fact SET ReachedTime = (SELECT p.MarkTime FROM tidemark.Pipeline p WHERE p.Name = Pipeline) WHERE Pipeline NOT IN (SELECT Feed FROM tidemark.Source WHERE Removed = 1);
