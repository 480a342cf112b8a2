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
