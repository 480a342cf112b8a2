-- What capture knows, apart from the tables that readers see.
CREATE SCHEMA IF NOT EXISTS cdc_capture;
DO $$
BEGIN
  IF NOT EXISTS (SELECT FROM pg_publication WHERE pubname = 'cdc_capture') THEN
    CREATE PUBLICATION cdc_capture WITH (publish = 'insert, update, delete');
  END IF;
END $$;

CREATE TABLE IF NOT EXISTS cdc_capture.job (
  enabled boolean NOT NULL DEFAULT false,
  running boolean NOT NULL DEFAULT true,
  -- Every commit that starts before this position has been captured.
  captured_to bigint NOT NULL DEFAULT 0,
  -- Rises whenever the instances or their columns change.
  catalog_version bigint NOT NULL DEFAULT 0,
  poll_millis bigint,
  max_transactions int
);
ALTER TABLE cdc_capture.job ADD IF NOT EXISTS awkward boolean NOT NULL DEFAULT false;
INSERT INTO cdc_capture.job SELECT WHERE NOT EXISTS (SELECT FROM cdc_capture.job);

CREATE TABLE IF NOT EXISTS cdc_capture.instances (
  change_table oid PRIMARY KEY,
  source_table oid NOT NULL,
  enabled_at bigint NOT NULL,
  key_is_deferrable boolean NOT NULL
);

-- The columns as of the log position that capture has reached, which can trail the catalog.
CREATE TABLE IF NOT EXISTS cdc_capture.columns (
  change_table oid REFERENCES cdc_capture.instances ON DELETE CASCADE,
  ordinal int,
  name text NOT NULL,
  column_id int NOT NULL,
  declaration text NOT NULL,
  is_max boolean NOT NULL,
  is_key boolean NOT NULL,
  -- False for a computed or dropped column.
  has_values boolean NOT NULL,
  PRIMARY KEY (change_table, ordinal)
);

-- A domain gives way to its base type, since a change table must accept NULL everywhere.
CREATE OR REPLACE VIEW cdc_capture.source_columns AS
SELECT a.attrelid AS source_table, a.attnum::int AS column_id, a.attname::text AS name,
       a.atttypid AS type_id, base.id AS base_type_id, base.modifier,
       format_type(base.id, base.modifier) AS type,
       CASE WHEN a.atttypid IN (to_regtype('sys.money'), to_regtype('sys.datetime')) THEN format_type(a.atttypid, -1)
            ELSE format_type(base.id, base.modifier) END
         || CASE WHEN a.attcollation <> 0 THEN ' COLLATE ' || a.attcollation::regcollation ELSE '' END
         AS declaration,
       base.id IN ('text'::regtype, 'bytea'::regtype)
         OR base.id = 'varchar'::regtype AND base.modifier < 0 AS is_max,
       a.attgenerated <> '' AS is_computed,
       NOT (a.attnotnull OR t.typnotnull) AS is_nullable,
       a.attcollation AS collation_id
FROM pg_attribute a
JOIN pg_type t ON t.oid = a.atttypid
CROSS JOIN LATERAL (
  SELECT CASE t.typtype WHEN 'd' THEN t.typbasetype ELSE t.oid END AS id,
         CASE t.typtype WHEN 'd' THEN t.typtypmod ELSE a.atttypmod END AS modifier) base
WHERE a.attnum > 0 AND NOT a.attisdropped;

CREATE OR REPLACE FUNCTION cdc_capture.log_end() RETURNS bigint LANGUAGE sql AS
$$ SELECT (pg_current_wal_insert_lsn() - '0/0')::bigint $$;

-- An LSN is a log position and a two-byte slot: 1 for the commit that starts there, 0 for the
-- moment just before it.
CREATE OR REPLACE FUNCTION cdc_capture.lsn(log_position bigint, slot int) RETURNS bytea LANGUAGE sql IMMUTABLE AS
$$ SELECT int8send(log_position) || int2send(slot::smallint) $$;

-- A datetime: the server's wall clock, in ticks of 1/300 s. Drivers override TimeZone for their
-- session, so log_timezone stands for the server's zone.
CREATE OR REPLACE FUNCTION cdc_capture.server_time(moment timestamptz) RETURNS timestamp LANGUAGE sql STABLE AS $$
  SELECT to_timestamp(round(floor(extract(epoch FROM moment) * 300) / 300, 3))
         AT TIME ZONE current_setting('log_timezone')
$$;

-- A cycle holds this lock until it commits, and so does whatever changes the job or its instances.
CREATE OR REPLACE FUNCTION cdc_capture.lock_job() RETURNS cdc_capture.job LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('cdc_capture'), 0);
  RETURN (SELECT job FROM cdc_capture.job);
END $$;

CREATE OR REPLACE FUNCTION cdc_capture.request_dummy_entry() RETURNS pg_lsn LANGUAGE sql AS
$$ SELECT pg_logical_emit_message(true, 'cdc_dummy', '') $$;
