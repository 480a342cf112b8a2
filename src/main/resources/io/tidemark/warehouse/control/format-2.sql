ALTER TABLE tidemark.Fact ADD Settings ${text} NULL;
ALTER TABLE tidemark.Fact ADD Closing ${text} NULL;
ALTER TABLE tidemark.Fact ADD SetAsideRows bigint NULL;
ALTER TABLE tidemark.Resync ADD FactID int NULL;
ALTER TABLE tidemark.Publish ADD UtcOffset int NULL;
ALTER TABLE tidemark.Publish ADD CompactedFrom bigint NULL;
CREATE TABLE tidemark.Upkeep (
  Pipeline ${name} NOT NULL PRIMARY KEY,
  CompactedThrough bigint NOT NULL DEFAULT 0,
  MovingAuditID bigint NULL,
  VerifiedAt ${moment} NULL,
  DriftKeys bigint NULL,
  DriftedFacts ${text} NULL,
  Error ${text} NULL
);
ALTER TABLE tidemark.Fact ADD Source ${name} NULL;
ALTER TABLE tidemark.Publish ADD Turn bigint NULL;
ALTER TABLE tidemark.Publish ADD CompactedFromTurn bigint NULL;
CREATE INDEX Publish_ByTurn ON tidemark.Publish (Pipeline, Turn);
CREATE TABLE tidemark.Source (
  Feed ${name} NOT NULL PRIMARY KEY,
  Pipeline ${name} NOT NULL,
  Name ${name} NOT NULL,
  Address ${text} NOT NULL,
  Removed int NOT NULL DEFAULT 0,
  LoadingRun bigint NOT NULL DEFAULT 0
);
CREATE TABLE tidemark.Turn (
  Pipeline ${name} NOT NULL PRIMARY KEY,
  LastTurn bigint NOT NULL DEFAULT 0
);
