-- Catalog views in SQL Server's shape. A bit is 0 or 1, so that `= 1` works on both servers.
CREATE OR REPLACE FUNCTION pg_catalog.db_name() RETURNS text LANGUAGE sql STABLE AS
$$ SELECT current_database()::text $$;

CREATE OR REPLACE FUNCTION pg_catalog.db_id() RETURNS int LANGUAGE sql STABLE AS
$$ SELECT oid::int FROM pg_database WHERE datname = current_database() $$;

CREATE OR REPLACE FUNCTION pg_catalog.getdate() RETURNS timestamp LANGUAGE sql STABLE AS
$$ SELECT cdc_capture.server_time(statement_timestamp()) $$;

CREATE OR REPLACE FUNCTION pg_catalog.getutcdate() RETURNS timestamp LANGUAGE sql STABLE AS
$$ SELECT statement_timestamp() AT TIME ZONE 'UTC' $$;

-- Settings that PostgreSQL lacks. They show in the catalog and change nothing else.
CREATE TABLE IF NOT EXISTS sys.database_options (delayed_durability int NOT NULL);
INSERT INTO sys.database_options SELECT 0 WHERE NOT EXISTS (SELECT FROM sys.database_options);
CREATE TABLE IF NOT EXISTS sys.masks (source_table oid, column_id int, PRIMARY KEY (source_table, column_id));

CREATE OR REPLACE PROCEDURE sys.sp_set_delayed_durability(setting int) LANGUAGE plpgsql AS $$
BEGIN
  IF (setting BETWEEN 0 AND 2) IS NOT TRUE THEN
    RAISE EXCEPTION 'Delayed durability is 0 (disabled), 1 (allowed) or 2 (forced), not %.', setting;
  END IF;
  UPDATE sys.database_options SET delayed_durability = setting;
END $$;

CREATE OR REPLACE PROCEDURE sys.sp_mask_column(
  source_schema text, source_name text, column_name text, masked boolean DEFAULT true)
LANGUAGE plpgsql AS $$
DECLARE
  source regclass := sys.find_table(source_schema, source_name);
  wanted text := sys.match_name(
    column_name, ARRAY(SELECT name FROM cdc_capture.source_columns WHERE source_table = source),
    format('column of %s', source));
  id int := (SELECT column_id FROM cdc_capture.source_columns WHERE source_table = source AND name = wanted);
BEGIN
  DELETE FROM sys.masks WHERE source_table = source AND column_id = id;
  INSERT INTO sys.masks SELECT source, id WHERE masked;
END $$;

CREATE OR REPLACE VIEW sys.databases AS
SELECT db_name() AS name, db_id() AS database_id, enabled::int AS is_cdc_enabled,
       1 AS snapshot_isolation_state, (NOT awkward)::int AS is_read_committed_snapshot_on, delayed_durability
FROM cdc_capture.job, sys.database_options;

CREATE OR REPLACE VIEW sys.schemas AS
SELECT oid::int AS schema_id, nspname::text AS name
FROM pg_namespace WHERE nspname NOT LIKE 'pg\_%' AND nspname NOT IN ('cdc_capture', 'cdc_stored');

-- Object ids below 16384 are PostgreSQL's own.
CREATE OR REPLACE VIEW sys.tables AS
SELECT c.oid::int AS object_id, c.relname::text AS name,
       CASE c.relnamespace WHEN to_regnamespace('cdc_stored') THEN to_regnamespace('cdc')::int
                           ELSE c.relnamespace::int END AS schema_id,
       EXISTS (SELECT FROM cdc_capture.instances WHERE source_table = c.oid)::int AS is_tracked_by_cdc
FROM pg_class c
WHERE c.oid >= 16384 AND c.relkind IN ('r', 'p') AND c.relpersistence <> 't'
  AND c.relnamespace NOT IN ('sys'::regnamespace, 'cdc_capture'::regnamespace);

CREATE TABLE IF NOT EXISTS sys.type_equivalents (
  type_id oid PRIMARY KEY, system_type_id int, name text, max_length int, precision int, scale int);
DELETE FROM sys.type_equivalents;
INSERT INTO sys.type_equivalents VALUES
  ('uuid'::regtype,         36, 'uniqueidentifier', 16,  0,  0),
  ('date'::regtype,         40, 'date',              3, 10,  0),
  ('time'::regtype,         41, 'time',              5, 15,  6),
  ('timestamp'::regtype,    42, 'datetime2',         8, 26,  6),
  ('timestamptz'::regtype,  43, 'datetimeoffset',   10, 33,  6),
  ('int2'::regtype,         52, 'smallint',          2,  5,  0),
  ('int4'::regtype,         56, 'int',               4, 10,  0),
  ('float4'::regtype,       59, 'real',              4, 24,  0),
  ('money'::regtype,        60, 'money',             8, 19,  4),
  ('float8'::regtype,       62, 'float',             8, 53,  0),
  ('bool'::regtype,        104, 'bit',               1,  1,  0),
  ('numeric'::regtype,     106, 'decimal',          17, 38, 18),
  ('int8'::regtype,        127, 'bigint',            8, 19,  0),
  ('bytea'::regtype,       165, 'varbinary',        -1,  0,  0),
  ('varchar'::regtype,     167, 'varchar',          -1,  0,  0),
  ('text'::regtype,        167, 'varchar',          -1,  0,  0),
  ('bpchar'::regtype,      175, 'char',             -1,  0,  0),
  ('xml'::regtype,         241, 'xml',              -1,  0,  0);

-- SQL Server's own types, as domains. A domain cannot round, so a time must be one that a datetime holds.
DO $$ BEGIN
  IF to_regtype('sys.money') IS NULL THEN
    CREATE DOMAIN sys.money AS numeric(19, 4) CHECK (VALUE BETWEEN -922337203685477.5808 AND 922337203685477.5807);
    CREATE DOMAIN sys.datetime AS timestamp(3)
      CHECK (VALUE >= '1753-01-01' AND CAST(EXTRACT(milliseconds FROM VALUE) AS int) % 10 IN (0, 3, 7));
  END IF;
END $$;
INSERT INTO sys.type_equivalents VALUES
  ('sys.money'::regtype,    60, 'money',             8, 19,  4),
  ('sys.datetime'::regtype, 61, 'datetime',          8, 23,  3);

-- These ignore width and kana type, as their namesakes do.
CREATE COLLATION IF NOT EXISTS pg_catalog.SQL_Latin1_General_CP1_CI_AS (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
CREATE COLLATION IF NOT EXISTS pg_catalog.Latin1_General_CI_AS (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
CREATE COLLATION IF NOT EXISTS pg_catalog.Latin1_General_CI_AI (provider = icu, locale = 'und-u-ks-level1', deterministic = false);
CREATE COLLATION IF NOT EXISTS pg_catalog.Latin1_General_CS_AS (provider = icu, locale = 'und-u-ks-level2-kc-true', deterministic = false);

-- A type with no equivalent keeps its name, under an id clear of SQL Server's.
CREATE OR REPLACE VIEW sys.types AS
SELECT DISTINCT system_type_id AS user_type_id, system_type_id, name FROM sys.type_equivalents
UNION ALL
SELECT t.oid::int + 1000, coalesce(e.system_type_id, coalesce(nullif(t.typbasetype, 0), t.oid)::int + 1000),
       t.typname::text
FROM pg_type t LEFT JOIN sys.type_equivalents e ON e.type_id = t.typbasetype
WHERE t.oid NOT IN (SELECT type_id FROM sys.type_equivalents);

CREATE OR REPLACE VIEW sys.columns AS
SELECT t.oid::int AS object_id, c.name, c.column_id,
       coalesce(e.system_type_id, c.base_type_id::int + 1000) AS system_type_id,
       CASE WHEN c.type_id = e.type_id THEN e.system_type_id ELSE c.type_id::int + 1000 END AS user_type_id,
       CASE WHEN e.name IN ('varchar', 'char') AND c.modifier >= 0 THEN c.modifier - 4
            WHEN e.name = 'decimal' AND c.modifier >= 0 THEN
              5 + 4 * width_bucket((c.modifier - 4) >> 16, ARRAY[10, 20, 29])
            ELSE coalesce(e.max_length, -1) END AS max_length,
       CASE WHEN e.name = 'decimal' AND c.modifier >= 0 THEN (c.modifier - 4) >> 16
            WHEN e.scale = 6 AND c.modifier >= 0 THEN e.precision - 6 + c.modifier - (c.modifier = 0)::int
            ELSE coalesce(e.precision, 0) END AS precision,
       CASE WHEN e.name = 'decimal' AND c.modifier >= 0 THEN (c.modifier - 4) & 65535
            WHEN e.scale = 6 AND c.modifier >= 0 THEN c.modifier
            ELSE coalesce(e.scale, 0) END AS scale,
       (SELECT collname::text FROM pg_collation WHERE oid = c.collation_id) AS collation_name,
       c.is_nullable::int AS is_nullable, c.is_computed::int AS is_computed,
       EXISTS (SELECT FROM sys.masks m WHERE m.source_table = t.oid AND m.column_id = c.column_id)::int AS is_masked,
       coalesce((SELECT d.oid::int FROM pg_attrdef d
                 WHERE d.adrelid = t.oid AND d.adnum = c.column_id AND NOT c.is_computed), 0) AS default_object_id
FROM pg_class t
-- OFFSET 0 keeps this an index lookup for each table that passes the caller's filter.
CROSS JOIN LATERAL (SELECT * FROM cdc_capture.source_columns WHERE source_table = t.oid OFFSET 0) c
LEFT JOIN sys.type_equivalents e
  ON e.type_id = CASE WHEN c.type_id IN ('sys.money'::regtype, 'sys.datetime'::regtype) THEN c.type_id ELSE c.base_type_id END
WHERE t.oid >= 16384 AND t.relkind IN ('r', 'p', 'v');
