CREATE TABLE tidemark.SchemaVersion (Version int NOT NULL PRIMARY KEY);

CREATE TABLE tidemark.Pipeline (
  Name ${name} NOT NULL PRIMARY KEY,
  HwmTable ${text} NOT NULL,
  Run bigint NOT NULL DEFAULT 0,
  LastRun bigint NOT NULL DEFAULT 0,
  LastIncrement bigint NOT NULL DEFAULT 0,
  MarkLSN varchar(22) NULL,
  MarkCommit varchar(80) NULL,
  MarkTime ${moment} NULL,
  MarkUtcOffset int NULL,
  Publishes bigint NOT NULL DEFAULT 0,
  LastAuditID bigint NOT NULL DEFAULT 0,
  PublishedAt ${moment} NULL
);

CREATE TABLE tidemark.Fact (
  FactID int NOT NULL PRIMARY KEY,
  Pipeline ${name} NOT NULL,
  TableSchema ${name} NOT NULL,
  TableName ${name} NOT NULL,
  Definition ${text} NOT NULL,
  State varchar(20) NOT NULL,
  LoadedTime ${moment} NULL,
  LoadedAuditID bigint NULL
);

CREATE TABLE tidemark.FactAbsence (
  AbsenceID ${identity} PRIMARY KEY,
  FactID int NOT NULL,
  FromTime ${moment} NOT NULL,
  FromAuditID bigint NOT NULL,
  ToTime ${moment} NULL,
  ToAuditID bigint NULL
);

CREATE TABLE tidemark.ArchivedTable (
  ArchivedID ${identity} PRIMARY KEY,
  Pipeline ${name} NOT NULL,
  SourceSchema ${name} NOT NULL,
  SourceTable ${name} NOT NULL,
  LeftAtLSN varchar(22) NULL,
  LeftAtTime ${moment} NULL
);

CREATE TABLE tidemark.Input (
  InputID int NOT NULL PRIMARY KEY,
  Pipeline ${name} NOT NULL,
  FactID int NULL,
  Layout ${text} NOT NULL
);

CREATE TABLE tidemark.Capture (
  Pipeline ${name} NOT NULL,
  SourceSchema ${name} NOT NULL,
  SourceTable ${name} NOT NULL,
  SourceObjectID int NOT NULL,
  CaptureInstance ${name} NOT NULL,
  ObjectID int NOT NULL,
  CreateDate varchar(40) NOT NULL,
  PRIMARY KEY (Pipeline, ObjectID)
);

CREATE TABLE tidemark.Publish (
  Pipeline ${name} NOT NULL,
  AuditID bigint NOT NULL,
  Kind varchar(20) NOT NULL,
  Reason ${text} NULL,
  FromLSN varchar(22) NULL,
  FromTime ${moment} NULL,
  ToLSN varchar(22) NOT NULL,
  CommitTime ${moment} NOT NULL,
  PublishedAt ${moment} NOT NULL,
  PRIMARY KEY (Pipeline, AuditID)
);

CREATE INDEX Publish_ByCommitTime ON tidemark.Publish (Pipeline, CommitTime, AuditID);

CREATE TABLE tidemark.Resync (
  RequestID ${identity} PRIMARY KEY,
  Pipeline ${name} NOT NULL,
  Reason ${text} NULL,
  DbSnapshot ${name} NULL,
  RequestedAt ${moment} NOT NULL,
  DoneAt ${moment} NULL,
  AuditID bigint NULL,
  NumRecords bigint NULL,
  Error ${text} NULL,
  Progress ${text} NULL
);

CREATE TABLE tidemark.Writer (
  Pipeline ${name} NOT NULL,
  WriterID varchar(36) NOT NULL,
  Run bigint NOT NULL,
  Description ${text} NOT NULL,
  State varchar(20) NOT NULL,
  Since ${moment} NOT NULL,
  Heartbeat ${moment} NOT NULL,
  TimeoutSeconds bigint NOT NULL DEFAULT 20,
  Verdict varchar(20) NOT NULL DEFAULT 'unknown',
  Reason ${text} NULL,
  CurrentAsOf ${moment} NULL,
  StuckSeconds bigint NOT NULL DEFAULT 0,
  Step ${text} NULL,
  RowsDone bigint NULL,
  RowsTotal bigint NULL,
  SecondsLeft bigint NULL,
  Retries bigint NOT NULL DEFAULT 0,
  LastFault ${text} NULL,
  LastFaultAt ${moment} NULL,
  PRIMARY KEY (Pipeline, WriterID)
);

CREATE TABLE tidemark.Failure (
  FailureID ${identity} PRIMARY KEY,
  Pipeline ${name} NOT NULL,
  Code varchar(40) NOT NULL,
  Message ${text} NOT NULL,
  FailedAt ${moment} NOT NULL
);

CREATE TABLE tidemark.ChangeArchive (
  Pipeline ${name} NOT NULL,
  Timeline int NOT NULL,
  LSN varchar(22) NOT NULL,
  SourceTable ${name} NOT NULL,
  Ordinal bigint NOT NULL,
  CommitTime ${moment} NOT NULL,
  Operation varchar(10) NOT NULL,
  RowKey ${text} NULL,
  BeforeJson ${text} NULL,
  AfterJson ${text} NULL,
  ChangedColumns ${text} NULL,
  LoginName ${text} NULL,
  AppUser ${text} NULL,
  Reason ${text} NULL,
  LostUntilLSN varchar(22) NULL,
  PRIMARY KEY (Pipeline, Timeline, LSN, SourceTable, Ordinal)
);
