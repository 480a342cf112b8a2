-- With sqlcmd, pass -b -x -f 65001.
SET XACT_ABORT ON;
BEGIN TRY
BEGIN TRANSACTION;
EXEC (N'CREATE SCHEMA [tidemark]');
CREATE TABLE tidemark.SchemaVersion (Version int NOT NULL PRIMARY KEY);
CREATE TABLE tidemark.Pipeline (
  Name nvarchar(200) NOT NULL PRIMARY KEY,
  HwmTable nvarchar(max) NOT NULL,
  Run bigint NOT NULL DEFAULT 0,
  LastRun bigint NOT NULL DEFAULT 0,
  LastIncrement bigint NOT NULL DEFAULT 0,
  MarkLSN varchar(22) NULL,
  MarkCommit varchar(80) NULL,
  MarkTime datetimeoffset NULL,
  MarkUtcOffset int NULL,
  Publishes bigint NOT NULL DEFAULT 0,
  LastAuditID bigint NOT NULL DEFAULT 0,
  PublishedAt datetimeoffset NULL
);
CREATE TABLE tidemark.Fact (
  FactID int NOT NULL PRIMARY KEY,
  Pipeline nvarchar(200) NOT NULL,
  TableSchema nvarchar(200) NOT NULL,
  TableName nvarchar(200) NOT NULL,
  Definition nvarchar(max) NOT NULL,
  State varchar(20) NOT NULL,
  LoadedTime datetimeoffset NULL,
  LoadedAuditID bigint NULL
);
CREATE TABLE tidemark.FactAbsence (
  AbsenceID bigint IDENTITY(1,1) PRIMARY KEY,
  FactID int NOT NULL,
  FromTime datetimeoffset NOT NULL,
  FromAuditID bigint NOT NULL,
  ToTime datetimeoffset NULL,
  ToAuditID bigint NULL
);
CREATE TABLE tidemark.ArchivedTable (
  ArchivedID bigint IDENTITY(1,1) PRIMARY KEY,
  Pipeline nvarchar(200) NOT NULL,
  SourceSchema nvarchar(200) NOT NULL,
  SourceTable nvarchar(200) NOT NULL,
  LeftAtLSN varchar(22) NULL,
  LeftAtTime datetimeoffset NULL
);
CREATE TABLE tidemark.Input (
  InputID int NOT NULL PRIMARY KEY,
  Pipeline nvarchar(200) NOT NULL,
  FactID int NULL,
  Layout nvarchar(max) NOT NULL
);
CREATE TABLE tidemark.Capture (
  Pipeline nvarchar(200) NOT NULL,
  SourceSchema nvarchar(200) NOT NULL,
  SourceTable nvarchar(200) NOT NULL,
  SourceObjectID int NOT NULL,
  CaptureInstance nvarchar(200) NOT NULL,
  ObjectID int NOT NULL,
  CreateDate varchar(40) NOT NULL,
  PRIMARY KEY (Pipeline, ObjectID)
);
CREATE TABLE tidemark.Publish (
  Pipeline nvarchar(200) NOT NULL,
  AuditID bigint NOT NULL,
  Kind varchar(20) NOT NULL,
  Reason nvarchar(max) NULL,
  FromLSN varchar(22) NULL,
  FromTime datetimeoffset NULL,
  ToLSN varchar(22) NOT NULL,
  CommitTime datetimeoffset NOT NULL,
  PublishedAt datetimeoffset NOT NULL,
  PRIMARY KEY (Pipeline, AuditID)
);
CREATE INDEX Publish_ByCommitTime ON tidemark.Publish (Pipeline, CommitTime, AuditID);
CREATE TABLE tidemark.Resync (
  RequestID bigint IDENTITY(1,1) PRIMARY KEY,
  Pipeline nvarchar(200) NOT NULL,
  Reason nvarchar(max) NULL,
  DbSnapshot nvarchar(200) NULL,
  RequestedAt datetimeoffset NOT NULL,
  DoneAt datetimeoffset NULL,
  AuditID bigint NULL,
  NumRecords bigint NULL,
  Error nvarchar(max) NULL,
  Progress nvarchar(max) NULL
);
CREATE TABLE tidemark.Writer (
  Pipeline nvarchar(200) NOT NULL,
  WriterID varchar(36) NOT NULL,
  Run bigint NOT NULL,
  Description nvarchar(max) NOT NULL,
  State varchar(20) NOT NULL,
  Since datetimeoffset NOT NULL,
  Heartbeat datetimeoffset NOT NULL,
  TimeoutSeconds bigint NOT NULL DEFAULT 20,
  Verdict varchar(20) NOT NULL DEFAULT 'unknown',
  Reason nvarchar(max) NULL,
  CurrentAsOf datetimeoffset NULL,
  StuckSeconds bigint NOT NULL DEFAULT 0,
  Step nvarchar(max) NULL,
  RowsDone bigint NULL,
  RowsTotal bigint NULL,
  SecondsLeft bigint NULL,
  Retries bigint NOT NULL DEFAULT 0,
  LastFault nvarchar(max) NULL,
  LastFaultAt datetimeoffset NULL,
  PRIMARY KEY (Pipeline, WriterID)
);
CREATE TABLE tidemark.Failure (
  FailureID bigint IDENTITY(1,1) PRIMARY KEY,
  Pipeline nvarchar(200) NOT NULL,
  Code varchar(40) NOT NULL,
  Message nvarchar(max) NOT NULL,
  FailedAt datetimeoffset NOT NULL
);
CREATE TABLE tidemark.ChangeArchive (
  Pipeline nvarchar(200) NOT NULL,
  Timeline int NOT NULL,
  LSN varchar(22) NOT NULL,
  SourceTable nvarchar(200) NOT NULL,
  Ordinal bigint NOT NULL,
  CommitTime datetimeoffset NOT NULL,
  Operation varchar(10) NOT NULL,
  RowKey nvarchar(max) NULL,
  BeforeJson nvarchar(max) NULL,
  AfterJson nvarchar(max) NULL,
  ChangedColumns nvarchar(max) NULL,
  LoginName nvarchar(max) NULL,
  AppUser nvarchar(max) NULL,
  Reason nvarchar(max) NULL,
  LostUntilLSN varchar(22) NULL,
  PRIMARY KEY (Pipeline, Timeline, LSN, SourceTable, Ordinal)
);
INSERT INTO tidemark.SchemaVersion (Version) VALUES (1);
EXEC (N'CREATE VIEW tidemark.Freshness AS
SELECT p.Name AS Pipeline,
  CASE WHEN w.State = ''ACTIVE'' AND DATEDIFF(second, w.Heartbeat, SYSDATETIMEOFFSET()) < w.TimeoutSeconds THEN w.Verdict ELSE ''job down'' END AS Verdict,
  w.CurrentAsOf, DATEDIFF(second, w.CurrentAsOf, SYSDATETIMEOFFSET()) AS LagSeconds,
  p.MarkLSN, p.MarkTime, p.PublishedAt, w.Heartbeat
FROM tidemark.Pipeline p
LEFT JOIN tidemark.Writer w ON w.Pipeline = p.Name AND w.State <> ''DISPLACED''');
INSERT INTO tidemark.Pipeline (Name, HwmTable) VALUES (N'sales', N'util.HWM');
EXEC (N'CREATE SCHEMA [dim]');
CREATE TABLE [dim].[Audit] (AuditID bigint IDENTITY(1,1) PRIMARY KEY, CreateDate datetime2(3) NOT NULL, NumRecords bigint NOT NULL);
EXEC (N'CREATE SCHEMA [util]');
CREATE TABLE [util].[HWM] (captureInstance nvarchar(200) NOT NULL PRIMARY KEY, maxLSN varchar(42) NOT NULL, numRecords bigint NOT NULL);
EXEC (N'CREATE SCHEMA [fact]');
CREATE TABLE [fact].[OrderLines] ([ProductID] int NULL, [SalesPersonID] int NULL, [SaleDate] date NULL, [Quantity] bigint NULL, [Revenue] decimal(38,4) NULL, [AuditID] bigint NOT NULL);
CREATE CLUSTERED INDEX ByAudit ON [fact].[OrderLines] ([AuditID]);
IF OBJECT_ID(N'[fact].[OrderLines_Current]') IS NULL EXEC (N'CREATE VIEW [fact].[OrderLines_Current] AS SELECT k0 AS [ProductID], k1 AS [SalesPersonID], k2 AS [SaleDate], m0 AS [Quantity], m1 AS [Revenue] FROM (SELECT k0, k1, k2, SUM(m0) AS m0, SUM(m1) AS m1 FROM (SELECT [ProductID] AS k0, [SalesPersonID] AS k1, [SaleDate] AS k2, COALESCE(CAST([Quantity] AS decimal(38,0)), CAST(0 AS decimal(38,0))) AS m0, COALESCE(CAST([Revenue] AS decimal(38,4)), CAST(0 AS decimal(38,4))) AS m1 FROM [fact].[OrderLines] f WHERE 1 = 1) s GROUP BY k0, k1, k2 HAVING SUM(m0) <> 0 OR SUM(m1) <> 0) t') ELSE EXEC (N'ALTER VIEW [fact].[OrderLines_Current] AS SELECT k0 AS [ProductID], k1 AS [SalesPersonID], k2 AS [SaleDate], m0 AS [Quantity], m1 AS [Revenue] FROM (SELECT k0, k1, k2, SUM(m0) AS m0, SUM(m1) AS m1 FROM (SELECT [ProductID] AS k0, [SalesPersonID] AS k1, [SaleDate] AS k2, COALESCE(CAST([Quantity] AS decimal(38,0)), CAST(0 AS decimal(38,0))) AS m0, COALESCE(CAST([Revenue] AS decimal(38,4)), CAST(0 AS decimal(38,4))) AS m1 FROM [fact].[OrderLines] f WHERE 1 = 1) s GROUP BY k0, k1, k2 HAVING SUM(m0) <> 0 OR SUM(m1) <> 0) t');
IF OBJECT_ID(N'[fact].[OrderLines_AsOf]') IS NULL EXEC (N'CREATE FUNCTION [fact].[OrderLines_AsOf](@time datetimeoffset) RETURNS TABLE AS RETURN (SELECT * FROM (SELECT k0 AS [ProductID], k1 AS [SalesPersonID], k2 AS [SaleDate], m0 AS [Quantity], m1 AS [Revenue] FROM (SELECT k0, k1, k2, SUM(m0) AS m0, SUM(m1) AS m1 FROM (SELECT [ProductID] AS k0, [SalesPersonID] AS k1, [SaleDate] AS k2, COALESCE(CAST([Quantity] AS decimal(38,0)), CAST(0 AS decimal(38,0))) AS m0, COALESCE(CAST([Revenue] AS decimal(38,4)), CAST(0 AS decimal(38,4))) AS m1 FROM [fact].[OrderLines] f WHERE f.[AuditID] < COALESCE((SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = N''sales'' AND p.CommitTime > @time ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 9223372036854775807)) s GROUP BY k0, k1, k2 HAVING SUM(m0) <> 0 OR SUM(m1) <> 0) t) a
WHERE CAST(CAST((SELECT CASE WHEN @time IS NULL THEN N''fact.OrderLines has no totals as of NULL.'' WHEN x.LoadedTime IS NULL THEN N''fact.OrderLines has not been loaded yet.''
  WHEN @time < x.LoadedTime THEN CONCAT(N''fact.OrderLines has no history before its load at '', x.LoadedTime, ''.'') ELSE COALESCE((SELECT MIN(CONCAT(N''fact.OrderLines has no totals between '', b.FromTime, '', when the pipeline file left it out, and its next load.''))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < @time AND (b.ToTime IS NULL OR @time < b.ToTime)), (SELECT CONCAT(N''fact.OrderLines has no totals between '', p.FromTime, '' and '', p.CommitTime, '': a resync corrected that span, as audit id '', p.AuditID, ''.'')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.AuditID = (SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = N''sales'' AND p.CommitTime > @time ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY) AND p.Kind = ''resync'' AND p.FromTime < @time)) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(N''fact'') AND LOWER(x.TableName) = LOWER(N''OrderLines'')) AS nvarchar(1000)) AS int) IS NULL
UNION ALL SELECT NULL, NULL, NULL, NULL, NULL WHERE CAST(CAST((SELECT CASE WHEN @time IS NULL THEN N''fact.OrderLines has no totals as of NULL.'' WHEN x.LoadedTime IS NULL THEN N''fact.OrderLines has not been loaded yet.''
  WHEN @time < x.LoadedTime THEN CONCAT(N''fact.OrderLines has no history before its load at '', x.LoadedTime, ''.'') ELSE COALESCE((SELECT MIN(CONCAT(N''fact.OrderLines has no totals between '', b.FromTime, '', when the pipeline file left it out, and its next load.''))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < @time AND (b.ToTime IS NULL OR @time < b.ToTime)), (SELECT CONCAT(N''fact.OrderLines has no totals between '', p.FromTime, '' and '', p.CommitTime, '': a resync corrected that span, as audit id '', p.AuditID, ''.'')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.AuditID = (SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = N''sales'' AND p.CommitTime > @time ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY) AND p.Kind = ''resync'' AND p.FromTime < @time)) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(N''fact'') AND LOWER(x.TableName) = LOWER(N''OrderLines'')) AS nvarchar(1000)) AS int) = 0)') ELSE EXEC (N'ALTER FUNCTION [fact].[OrderLines_AsOf](@time datetimeoffset) RETURNS TABLE AS RETURN (SELECT * FROM (SELECT k0 AS [ProductID], k1 AS [SalesPersonID], k2 AS [SaleDate], m0 AS [Quantity], m1 AS [Revenue] FROM (SELECT k0, k1, k2, SUM(m0) AS m0, SUM(m1) AS m1 FROM (SELECT [ProductID] AS k0, [SalesPersonID] AS k1, [SaleDate] AS k2, COALESCE(CAST([Quantity] AS decimal(38,0)), CAST(0 AS decimal(38,0))) AS m0, COALESCE(CAST([Revenue] AS decimal(38,4)), CAST(0 AS decimal(38,4))) AS m1 FROM [fact].[OrderLines] f WHERE f.[AuditID] < COALESCE((SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = N''sales'' AND p.CommitTime > @time ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 9223372036854775807)) s GROUP BY k0, k1, k2 HAVING SUM(m0) <> 0 OR SUM(m1) <> 0) t) a
WHERE CAST(CAST((SELECT CASE WHEN @time IS NULL THEN N''fact.OrderLines has no totals as of NULL.'' WHEN x.LoadedTime IS NULL THEN N''fact.OrderLines has not been loaded yet.''
  WHEN @time < x.LoadedTime THEN CONCAT(N''fact.OrderLines has no history before its load at '', x.LoadedTime, ''.'') ELSE COALESCE((SELECT MIN(CONCAT(N''fact.OrderLines has no totals between '', b.FromTime, '', when the pipeline file left it out, and its next load.''))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < @time AND (b.ToTime IS NULL OR @time < b.ToTime)), (SELECT CONCAT(N''fact.OrderLines has no totals between '', p.FromTime, '' and '', p.CommitTime, '': a resync corrected that span, as audit id '', p.AuditID, ''.'')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.AuditID = (SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = N''sales'' AND p.CommitTime > @time ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY) AND p.Kind = ''resync'' AND p.FromTime < @time)) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(N''fact'') AND LOWER(x.TableName) = LOWER(N''OrderLines'')) AS nvarchar(1000)) AS int) IS NULL
UNION ALL SELECT NULL, NULL, NULL, NULL, NULL WHERE CAST(CAST((SELECT CASE WHEN @time IS NULL THEN N''fact.OrderLines has no totals as of NULL.'' WHEN x.LoadedTime IS NULL THEN N''fact.OrderLines has not been loaded yet.''
  WHEN @time < x.LoadedTime THEN CONCAT(N''fact.OrderLines has no history before its load at '', x.LoadedTime, ''.'') ELSE COALESCE((SELECT MIN(CONCAT(N''fact.OrderLines has no totals between '', b.FromTime, '', when the pipeline file left it out, and its next load.''))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < @time AND (b.ToTime IS NULL OR @time < b.ToTime)), (SELECT CONCAT(N''fact.OrderLines has no totals between '', p.FromTime, '' and '', p.CommitTime, '': a resync corrected that span, as audit id '', p.AuditID, ''.'')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.AuditID = (SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = N''sales'' AND p.CommitTime > @time ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY) AND p.Kind = ''resync'' AND p.FromTime < @time)) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(N''fact'') AND LOWER(x.TableName) = LOWER(N''OrderLines'')) AS nvarchar(1000)) AS int) = 0)');
IF OBJECT_ID(N'[fact].[OrderLines_AsOfAudit]') IS NULL EXEC (N'CREATE FUNCTION [fact].[OrderLines_AsOfAudit](@id bigint) RETURNS TABLE AS RETURN (SELECT * FROM (SELECT k0 AS [ProductID], k1 AS [SalesPersonID], k2 AS [SaleDate], m0 AS [Quantity], m1 AS [Revenue] FROM (SELECT k0, k1, k2, SUM(m0) AS m0, SUM(m1) AS m1 FROM (SELECT [ProductID] AS k0, [SalesPersonID] AS k1, [SaleDate] AS k2, COALESCE(CAST([Quantity] AS decimal(38,0)), CAST(0 AS decimal(38,0))) AS m0, COALESCE(CAST([Revenue] AS decimal(38,4)), CAST(0 AS decimal(38,4))) AS m1 FROM [fact].[OrderLines] f WHERE f.[AuditID] <= @id) s GROUP BY k0, k1, k2 HAVING SUM(m0) <> 0 OR SUM(m1) <> 0) t) a
WHERE CAST(CAST((SELECT CASE WHEN @id IS NULL THEN N''fact.OrderLines has no totals as of NULL.'' WHEN x.LoadedTime IS NULL THEN N''fact.OrderLines has not been loaded yet.''
  WHEN @id < x.LoadedAuditID AND NOT EXISTS (SELECT 1 FROM [fact].[OrderLines] f WHERE f.[AuditID] <= @id) THEN CONCAT(N''fact.OrderLines has no history before its load, audit id '', x.LoadedAuditID, ''.'') ELSE (SELECT MIN(CONCAT(N''fact.OrderLines has no totals between '', b.FromAuditID, '', when the pipeline file left it out, and its next load.''))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromAuditID < @id AND (b.ToAuditID IS NULL OR @id < b.ToAuditID)) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(N''fact'') AND LOWER(x.TableName) = LOWER(N''OrderLines'')) AS nvarchar(1000)) AS int) IS NULL
UNION ALL SELECT NULL, NULL, NULL, NULL, NULL WHERE CAST(CAST((SELECT CASE WHEN @id IS NULL THEN N''fact.OrderLines has no totals as of NULL.'' WHEN x.LoadedTime IS NULL THEN N''fact.OrderLines has not been loaded yet.''
  WHEN @id < x.LoadedAuditID AND NOT EXISTS (SELECT 1 FROM [fact].[OrderLines] f WHERE f.[AuditID] <= @id) THEN CONCAT(N''fact.OrderLines has no history before its load, audit id '', x.LoadedAuditID, ''.'') ELSE (SELECT MIN(CONCAT(N''fact.OrderLines has no totals between '', b.FromAuditID, '', when the pipeline file left it out, and its next load.''))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromAuditID < @id AND (b.ToAuditID IS NULL OR @id < b.ToAuditID)) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(N''fact'') AND LOWER(x.TableName) = LOWER(N''OrderLines'')) AS nvarchar(1000)) AS int) = 0)') ELSE EXEC (N'ALTER FUNCTION [fact].[OrderLines_AsOfAudit](@id bigint) RETURNS TABLE AS RETURN (SELECT * FROM (SELECT k0 AS [ProductID], k1 AS [SalesPersonID], k2 AS [SaleDate], m0 AS [Quantity], m1 AS [Revenue] FROM (SELECT k0, k1, k2, SUM(m0) AS m0, SUM(m1) AS m1 FROM (SELECT [ProductID] AS k0, [SalesPersonID] AS k1, [SaleDate] AS k2, COALESCE(CAST([Quantity] AS decimal(38,0)), CAST(0 AS decimal(38,0))) AS m0, COALESCE(CAST([Revenue] AS decimal(38,4)), CAST(0 AS decimal(38,4))) AS m1 FROM [fact].[OrderLines] f WHERE f.[AuditID] <= @id) s GROUP BY k0, k1, k2 HAVING SUM(m0) <> 0 OR SUM(m1) <> 0) t) a
WHERE CAST(CAST((SELECT CASE WHEN @id IS NULL THEN N''fact.OrderLines has no totals as of NULL.'' WHEN x.LoadedTime IS NULL THEN N''fact.OrderLines has not been loaded yet.''
  WHEN @id < x.LoadedAuditID AND NOT EXISTS (SELECT 1 FROM [fact].[OrderLines] f WHERE f.[AuditID] <= @id) THEN CONCAT(N''fact.OrderLines has no history before its load, audit id '', x.LoadedAuditID, ''.'') ELSE (SELECT MIN(CONCAT(N''fact.OrderLines has no totals between '', b.FromAuditID, '', when the pipeline file left it out, and its next load.''))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromAuditID < @id AND (b.ToAuditID IS NULL OR @id < b.ToAuditID)) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(N''fact'') AND LOWER(x.TableName) = LOWER(N''OrderLines'')) AS nvarchar(1000)) AS int) IS NULL
UNION ALL SELECT NULL, NULL, NULL, NULL, NULL WHERE CAST(CAST((SELECT CASE WHEN @id IS NULL THEN N''fact.OrderLines has no totals as of NULL.'' WHEN x.LoadedTime IS NULL THEN N''fact.OrderLines has not been loaded yet.''
  WHEN @id < x.LoadedAuditID AND NOT EXISTS (SELECT 1 FROM [fact].[OrderLines] f WHERE f.[AuditID] <= @id) THEN CONCAT(N''fact.OrderLines has no history before its load, audit id '', x.LoadedAuditID, ''.'') ELSE (SELECT MIN(CONCAT(N''fact.OrderLines has no totals between '', b.FromAuditID, '', when the pipeline file left it out, and its next load.''))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromAuditID < @id AND (b.ToAuditID IS NULL OR @id < b.ToAuditID)) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(N''fact'') AND LOWER(x.TableName) = LOWER(N''OrderLines'')) AS nvarchar(1000)) AS int) = 0)');
INSERT INTO tidemark.Fact (FactID, Pipeline, TableSchema, TableName, Definition, State) VALUES (1, N'sales', N'fact', N'OrderLines', N'{"table":{"schema":"fact","name":"OrderLines"},"inputs":[{"source":{"schema":"sales","name":"Lines"},"where":"","joinKeys":[{"name":"OrderID","expression":"[orderid]","type":{"kind":"INTEGER","size":10,"scale":0}}],"dimensions":[{"name":"ProductID","expression":"[productid]","type":{"kind":"INTEGER","size":10,"scale":0}}],"measures":[{"name":"Quantity","expression":"[quantity]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"Revenue","expression":"[revenue]","type":{"kind":"DECIMAL","size":19,"scale":4}}],"columns":[{"name":"orderid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"productid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"quantity","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"revenue","type":{"kind":"DECIMAL","size":19,"scale":4},"nullable":true,"unicode":false}]},{"source":{"schema":"sales","name":"Orders"},"where":"[status] <> 6","joinKeys":[{"name":"OrderID","expression":"[orderid]","type":{"kind":"INTEGER","size":10,"scale":0}}],"dimensions":[{"name":"SalesPersonID","expression":"[salespersonid]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"SaleDate","expression":"cast ( [orderdate] as date )","type":{"kind":"DATE","size":0,"scale":0}}],"measures":[{"name":"rows","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"orderdate","type":{"kind":"TIMESTAMP","size":0,"scale":6},"nullable":true,"unicode":false},{"name":"orderid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":false,"unicode":false},{"name":"salespersonid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"status","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false}]}]}', 'UNLOADED');
INSERT INTO tidemark.Input (InputID, Pipeline, FactID, Layout) VALUES (1, N'sales', 1, N'{"keys":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"INTEGER","size":19,"scale":0}],"measures":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"DECIMAL","size":38,"scale":4}],"hashed":true}');
CREATE TABLE tidemark.Stage_1 (Run bigint NOT NULL, Increment bigint NOT NULL, Batch bigint NOT NULL, k0 bigint NULL, k1 bigint NULL, KeyHash bigint NULL, m0 bigint NULL, m1 decimal(38,4) NULL);
CREATE CLUSTERED INDEX ByIncrement ON tidemark.Stage_1 (Run, Increment, Batch);
INSERT INTO tidemark.Input (InputID, Pipeline, FactID, Layout) VALUES (2, N'sales', 1, N'{"keys":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"INTEGER","size":19,"scale":0},{"kind":"DATE","size":0,"scale":0}],"measures":[{"kind":"INTEGER","size":19,"scale":0}],"hashed":true}');
CREATE TABLE tidemark.Stage_2 (Run bigint NOT NULL, Increment bigint NOT NULL, Batch bigint NOT NULL, k0 bigint NULL, k1 bigint NULL, k2 varchar(40) NULL, KeyHash bigint NULL, m0 bigint NULL);
CREATE CLUSTERED INDEX ByIncrement ON tidemark.Stage_2 (Run, Increment, Batch);
CREATE TABLE tidemark.Hidden_1 (k0 bigint NULL, k1 bigint NULL, KeyHash bigint NULL, m0 bigint NULL, m1 decimal(38,4) NULL, Version bigint NOT NULL);
CREATE CLUSTERED INDEX Hidden_1_1 ON tidemark.Hidden_1 (KeyHash, Version);
CREATE INDEX Hidden_1_2 ON tidemark.Hidden_1 (Version);
CREATE INDEX Hidden_1_3 ON tidemark.Hidden_1 (k0);
CREATE TABLE tidemark.Hidden_2 (k0 bigint NULL, k1 bigint NULL, k2 date NULL, KeyHash bigint NULL, m0 bigint NULL, Version bigint NOT NULL);
CREATE CLUSTERED INDEX Hidden_2_5 ON tidemark.Hidden_2 (KeyHash, Version);
CREATE INDEX Hidden_2_6 ON tidemark.Hidden_2 (Version);
CREATE INDEX Hidden_2_7 ON tidemark.Hidden_2 (k0);
COMMIT;
END TRY
BEGIN CATCH
IF @@TRANCOUNT > 0 ROLLBACK;
THROW;
END CATCH
