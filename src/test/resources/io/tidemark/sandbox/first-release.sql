-- Frozen: what the first release installed in each source database of a sandbox. Never edit it.
CREATE SCHEMA cdc_capture;
CREATE PUBLICATION cdc_capture WITH (publish = 'insert, update, delete');
CREATE TABLE cdc_capture.job (
  enabled boolean NOT NULL DEFAULT false,
  running boolean NOT NULL DEFAULT true,
  captured_to bigint NOT NULL DEFAULT 0,
  catalog_version bigint NOT NULL DEFAULT 0,
  poll_millis bigint,
  max_transactions int
);
INSERT INTO cdc_capture.job DEFAULT VALUES;
CREATE TABLE cdc_capture.instances (
  change_table oid PRIMARY KEY,
  source_table oid NOT NULL,
  enabled_at bigint NOT NULL,
  key_is_deferrable boolean NOT NULL
);
CREATE TABLE cdc_capture.columns (
  change_table oid REFERENCES cdc_capture.instances ON DELETE CASCADE,
  ordinal int,
  name text NOT NULL,
  column_id int NOT NULL,
  declaration text NOT NULL,
  is_max boolean NOT NULL,
  is_key boolean NOT NULL,
  has_values boolean NOT NULL,
  PRIMARY KEY (change_table, ordinal)
);
CREATE VIEW cdc_capture.source_columns AS
SELECT a.attrelid AS source_table, a.attnum::int AS column_id, a.attname::text AS name,
       a.atttypid AS type_id, base.id AS base_type_id, base.modifier,
       format_type(base.id, base.modifier) AS type,
       format_type(base.id, base.modifier)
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
CREATE FUNCTION cdc_capture.log_end() RETURNS bigint LANGUAGE sql AS
$$ SELECT (pg_current_wal_insert_lsn() - '0/0')::bigint $$;
CREATE FUNCTION cdc_capture.lsn(log_position bigint, slot int) RETURNS bytea LANGUAGE sql IMMUTABLE AS
$$ SELECT int8send(log_position) || int2send(slot::smallint) $$;
CREATE FUNCTION cdc_capture.server_time(moment timestamptz) RETURNS timestamp LANGUAGE sql STABLE AS $$
  SELECT to_timestamp(round(floor(extract(epoch FROM moment) * 300) / 300, 3))
         AT TIME ZONE current_setting('log_timezone')
$$;
CREATE FUNCTION cdc_capture.lock_job() RETURNS cdc_capture.job LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('cdc_capture'), 0);
  RETURN (SELECT job FROM cdc_capture.job);
END $$;
CREATE FUNCTION cdc_capture.request_dummy_entry() RETURNS pg_lsn LANGUAGE sql AS
$$ SELECT pg_logical_emit_message(true, 'cdc_dummy', '') $$;
CREATE UNLOGGED TABLE cdc_capture.scans (
  session_id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  started timestamptz NOT NULL,
  ended timestamptz NOT NULL,
  first_commit bigint,
  last_commit bigint,
  last_commit_time timestamptz,
  tran_count bigint NOT NULL,
  command_count bigint NOT NULL,
  schema_change_count int NOT NULL,
  empty_scan_count int NOT NULL
);
CREATE UNLOGGED TABLE cdc_capture.errors (
  id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  session_id int NOT NULL,
  happened timestamptz NOT NULL,
  sql_state text,
  message text
);
CREATE FUNCTION cdc_capture.commit_time(micros bigint) RETURNS timestamptz LANGUAGE sql STABLE AS
$$ SELECT timestamptz '2000-01-01 00:00+00' + micros * interval '1 microsecond' $$;
CREATE FUNCTION cdc_capture.await_visible(xids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  WHILE EXISTS (
    SELECT FROM pg_current_snapshot() snapshot,
      LATERAL (SELECT pg_snapshot_xmax(snapshot)::text::bigint AS xid) newest, unnest(xids) logged
    WHERE logged <> 0 AND NOT pg_visible_in_snapshot(
      (newest.xid + (logged - newest.xid)::bit(32)::int)::text::xid8, snapshot))
  LOOP
    PERFORM pg_sleep(0.002);
  END LOOP;
END $$;
CREATE FUNCTION cdc_capture.finish_cycle(
  commits bigint[], begins bigint[], xids bigint[], times bigint[], commands bigint, schema_changes int)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  last int := cardinality(commits);
  transactions int := cardinality(array_remove(xids, 0));
  newest int := (SELECT max(session_id) FROM cdc_capture.scans);
BEGIN
  IF last > 0 THEN
    PERFORM cdc_capture.await_visible(xids);
    INSERT INTO "cdc".lsn_time_mapping (start_lsn, tran_begin_time, tran_end_time, tran_id, tran_begin_lsn)
    SELECT cdc_capture.lsn(c.committed, 1), at, at,
           CASE c.xid WHEN 0 THEN '\x00'::bytea ELSE '\x0000'::bytea || int8send(c.xid) END,
           cdc_capture.lsn(CASE c.xid WHEN 0 THEN 0 ELSE c.began END, 0)
    FROM unnest(commits, begins, xids, times) c (committed, began, xid, micros),
         cdc_capture.server_time(cdc_capture.commit_time(c.micros)) at;
    UPDATE cdc_capture.job SET captured_to = commits[last] + 1;
  END IF;
  UPDATE cdc_capture.scans SET ended = clock_timestamp(), empty_scan_count = empty_scan_count + 1
  WHERE session_id = newest AND tran_count = 0 AND transactions = 0 AND started >= pg_postmaster_start_time();
  IF NOT FOUND THEN
    INSERT INTO cdc_capture.scans VALUES (
      DEFAULT, now(), clock_timestamp(), commits[1], commits[last], cdc_capture.commit_time(times[last]),
      transactions, commands, schema_changes, (transactions = 0)::int)
    RETURNING session_id INTO newest;
    DELETE FROM cdc_capture.scans WHERE session_id <= newest - 32;
  END IF;
END $$;
CREATE FUNCTION cdc_capture.record_error(sql_state text, message text) RETURNS void LANGUAGE sql AS $$
  INSERT INTO cdc_capture.errors
  VALUES (DEFAULT, (SELECT coalesce(max(session_id), 0) + 1 FROM cdc_capture.scans), now(), $1, $2);
  DELETE FROM cdc_capture.errors WHERE id <= (SELECT max(id) - 32 FROM cdc_capture.errors);
$$;
CREATE FUNCTION cdc_capture.refuse_truncate() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'Msg 4711: % cannot be truncated while its changes are captured. Use DELETE.',
    TG_RELID::regclass;
END $$;
CREATE FUNCTION cdc_capture.mark_update() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_logical_emit_message(true, 'cdc_update', TG_RELID::text);
  RETURN NULL;
END $$;
CREATE FUNCTION cdc_capture.track(source regclass, target regclass, key_columns int[]) RETURNS bytea
LANGUAGE plpgsql AS $$
DECLARE
  log_end bigint;
BEGIN
  IF EXISTS (SELECT FROM cdc_capture.instances WHERE source_table = source) THEN
    EXECUTE format('LOCK TABLE %s IN SHARE ROW EXCLUSIVE MODE', source);
  ELSE
    EXECUTE format('ALTER TABLE %s REPLICA IDENTITY FULL', source);
    EXECUTE format('CREATE TRIGGER cdc_refuse_truncate BEFORE TRUNCATE ON %s
                    EXECUTE FUNCTION cdc_capture.refuse_truncate()', source);
    EXECUTE format('CREATE TRIGGER cdc_mark_update BEFORE UPDATE ON %s
                    EXECUTE FUNCTION cdc_capture.mark_update()', source);
    EXECUTE format('ALTER TABLE %s ENABLE ALWAYS TRIGGER cdc_refuse_truncate,
                    ENABLE ALWAYS TRIGGER cdc_mark_update', source);
    EXECUTE format('ALTER PUBLICATION cdc_capture ADD TABLE ONLY %s', source);
  END IF;
  PERFORM cdc_capture.lock_job();
  log_end := cdc_capture.log_end();
  INSERT INTO cdc_capture.instances VALUES (target, source, log_end, EXISTS (
    SELECT FROM pg_constraint
    WHERE conrelid = source AND contype IN ('p', 'u') AND condeferrable AND conkey::int[] = key_columns));
  INSERT INTO cdc_capture.columns
  SELECT target, row_number() OVER (ORDER BY t.column_id), s.name, s.column_id, s.declaration, s.is_max,
         s.column_id = ANY (key_columns), NOT s.is_computed
  FROM cdc_capture.source_columns s JOIN cdc_capture.source_columns t USING (name)
  WHERE s.source_table = source AND t.source_table = target;
  UPDATE cdc_capture.job SET catalog_version = catalog_version + 1;
  PERFORM cdc_capture.request_dummy_entry();
  RETURN cdc_capture.lsn(log_end, 0);
END $$;
CREATE FUNCTION cdc_capture.untrack(target oid) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  source regclass := (SELECT c.oid FROM cdc_capture.instances JOIN pg_class c ON c.oid = source_table
                      WHERE change_table = target);
BEGIN
  IF source IS NOT NULL AND (SELECT count(*) FROM cdc_capture.instances WHERE source_table = source) = 1 THEN
    EXECUTE format('DROP TRIGGER cdc_refuse_truncate ON %s', source);
    EXECUTE format('DROP TRIGGER cdc_mark_update ON %s', source);
    EXECUTE format('ALTER PUBLICATION cdc_capture DROP TABLE ONLY %s', source);
  END IF;
  PERFORM cdc_capture.lock_job();
  DELETE FROM cdc_capture.instances WHERE change_table = target;
  UPDATE cdc_capture.job SET catalog_version = catalog_version + 1;
END $$;
CREATE FUNCTION cdc_capture.note_schema_change() RETURNS event_trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog AS $$
DECLARE
  instance cdc_capture.instances;
  renamed text;
BEGIN
  FOR instance IN
    SELECT * FROM cdc_capture.instances WHERE source_table IN (
      SELECT objid FROM pg_event_trigger_ddl_commands() WHERE classid = 'pg_class'::regclass)
  LOOP
    SELECT c.name INTO renamed
    FROM cdc_capture.columns c JOIN cdc_capture.source_columns s USING (column_id)
    WHERE c.change_table = instance.change_table AND s.source_table = instance.source_table
      AND s.name <> c.name;
    IF FOUND THEN
      RAISE EXCEPTION 'Msg 4928: column % of % cannot be renamed while it is captured.',
        quote_ident(renamed), instance.source_table::regclass;
    END IF;
    IF (SELECT relreplident FROM pg_class WHERE oid = instance.source_table) <> 'f' THEN
      RAISE EXCEPTION '% must keep REPLICA IDENTITY FULL while its changes are captured.',
        instance.source_table::regclass;
    END IF;
    PERFORM pg_logical_emit_message(true, 'cdc_schema', json_build_object(
      'change_table', instance.change_table, 'command', current_query(), 'time', clock_timestamp(),
      'columns', (SELECT json_agg(s) FROM cdc_capture.source_columns s
                  WHERE s.source_table = instance.source_table))::text);
  END LOOP;
END $$;
CREATE EVENT TRIGGER cdc_note_schema_change ON ddl_command_end WHEN TAG IN ('ALTER TABLE')
EXECUTE FUNCTION cdc_capture.note_schema_change();
CREATE FUNCTION cdc_capture.apply_schema_change(note json, committed bigint) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  target oid := note ->> 'change_table';
  source oid := (SELECT source_table FROM cdc_capture.instances WHERE change_table = target);
  col record;
  retype text;
BEGIN
  IF source IS NULL THEN
    RETURN;
  END IF;
  FOR col IN
    SELECT c.ordinal, c.name, s.type, s.declaration, s.is_max
    FROM cdc_capture.columns c
    LEFT JOIN json_populate_recordset(NULL::cdc_capture.source_columns, note -> 'columns') s USING (column_id)
    WHERE c.change_table = target AND s.declaration IS DISTINCT FROM c.declaration
  LOOP
    UPDATE cdc_capture.columns
    SET has_values = has_values AND col.type IS NOT NULL,
        declaration = coalesce(col.declaration, declaration), is_max = coalesce(col.is_max, is_max)
    WHERE change_table = target AND ordinal = col.ordinal;
    CONTINUE WHEN col.type IS NULL;
    retype := format('ALTER TABLE %s ALTER %I TYPE %s', target::regclass, col.name, col.declaration);
    BEGIN
      EXECUTE retype;
    EXCEPTION WHEN datatype_mismatch THEN
      EXECUTE retype || format(' USING %I::%s', col.name, col.type);
    END;
  END LOOP;
  INSERT INTO "cdc".ddl_history
    (source_object_id, object_id, required_column_update, ddl_command, ddl_lsn, ddl_time)
  VALUES (source::int, target::int, (retype IS NOT NULL)::int, note ->> 'command',
          cdc_capture.lsn(committed, 1), cdc_capture.server_time((note ->> 'time')::timestamptz));
END $$;
CREATE SCHEMA sys;
CREATE FUNCTION sys.fold(name text) RETURNS text LANGUAGE sql IMMUTABLE AS
$$ SELECT lower(name COLLATE "und-x-icu") $$;
CREATE FUNCTION sys.physical_name(name text) RETURNS text LANGUAGE sql IMMUTABLE AS
$$ SELECT lower(name COLLATE "C") $$;
CREATE FUNCTION sys.unquote(name text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
  SELECT CASE WHEN name LIKE '[%]' THEN replace(substr(name, 2, length(name) - 2), ']]', ']')
              WHEN name LIKE '"%"' THEN replace(substr(name, 2, length(name) - 2), '""', '"')
              ELSE name END
$$;
CREATE FUNCTION sys.split_names(list text) RETURNS SETOF text LANGUAGE sql IMMUTABLE AS $$
  SELECT btrim(m[1], E' \t\r\n')
  FROM regexp_matches(list, '\s*(\[(?:[^]]|\]\])*\]|"(?:[^"]|"")*"|[^,\s][^,]*)', 'g') m
$$;
CREATE FUNCTION sys.match_name(typed text, names text[], what text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  bare text := sys.unquote(typed);
  matches text[] := ARRAY(SELECT n FROM unnest(names) n WHERE sys.fold(n) IN (sys.fold(bare), sys.fold(typed)));
BEGIN
  IF typed = ANY (matches) THEN
    RETURN typed;
  ELSIF bare = ANY (matches) THEN
    RETURN bare;
  ELSIF cardinality(matches) = 0 THEN
    RAISE EXCEPTION 'There is no % named %.', what, quote_nullable(typed) USING ERRCODE = 'undefined_object';
  ELSIF cardinality(matches) > 1 THEN
    RAISE EXCEPTION 'More than one % is named %. Type one of % exactly.', what, quote_literal(typed), matches;
  END IF;
  RETURN matches[1];
END $$;
CREATE FUNCTION sys.find_table(schema_name text, table_name text) RETURNS regclass LANGUAGE plpgsql AS $$
DECLARE
  home regnamespace := quote_ident(
    sys.match_name(schema_name, ARRAY(SELECT nspname::text FROM pg_namespace), 'schema'));
BEGIN
  RETURN format('%s.%I', home, sys.match_name(
    table_name, ARRAY(SELECT relname::text FROM pg_class WHERE relnamespace = home AND relkind IN ('r', 'p')),
    format('table in schema %s', home)));
END $$;
CREATE FUNCTION pg_catalog.db_name() RETURNS text LANGUAGE sql STABLE AS
$$ SELECT current_database()::text $$;
CREATE FUNCTION pg_catalog.db_id() RETURNS int LANGUAGE sql STABLE AS
$$ SELECT oid::int FROM pg_database WHERE datname = current_database() $$;
CREATE FUNCTION pg_catalog.getdate() RETURNS timestamp LANGUAGE sql STABLE AS
$$ SELECT cdc_capture.server_time(statement_timestamp()) $$;
CREATE FUNCTION pg_catalog.getutcdate() RETURNS timestamp LANGUAGE sql STABLE AS
$$ SELECT statement_timestamp() AT TIME ZONE 'UTC' $$;
CREATE VIEW sys.databases AS
SELECT db_name() AS name, db_id() AS database_id, enabled::int AS is_cdc_enabled,
       1 AS snapshot_isolation_state, 1 AS is_read_committed_snapshot_on
FROM cdc_capture.job;
CREATE VIEW sys.schemas AS
SELECT oid::int AS schema_id, nspname::text AS name
FROM pg_namespace WHERE nspname NOT LIKE 'pg\_%' AND nspname <> 'cdc_capture';
CREATE VIEW sys.tables AS
SELECT c.oid::int AS object_id, c.relname::text AS name, c.relnamespace::int AS schema_id,
       EXISTS (SELECT FROM cdc_capture.instances WHERE source_table = c.oid)::int AS is_tracked_by_cdc
FROM pg_class c
WHERE c.oid >= 16384 AND c.relkind IN ('r', 'p') AND c.relpersistence <> 't'
  AND c.relnamespace NOT IN ('sys'::regnamespace, 'cdc_capture'::regnamespace);
CREATE TABLE sys.type_equivalents (
  type_id oid PRIMARY KEY, system_type_id int, name text, max_length int, precision int, scale int);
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
CREATE VIEW sys.types AS
SELECT DISTINCT system_type_id AS user_type_id, system_type_id, name FROM sys.type_equivalents
UNION ALL
SELECT t.oid::int + 1000, coalesce(e.system_type_id, coalesce(nullif(t.typbasetype, 0), t.oid)::int + 1000),
       t.typname::text
FROM pg_type t LEFT JOIN sys.type_equivalents e ON e.type_id = t.typbasetype
WHERE t.oid NOT IN (SELECT type_id FROM sys.type_equivalents);
CREATE VIEW sys.columns AS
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
       c.is_nullable::int AS is_nullable, c.is_computed::int AS is_computed, 0 AS is_masked
FROM pg_class t
CROSS JOIN LATERAL (SELECT * FROM cdc_capture.source_columns WHERE source_table = t.oid OFFSET 0) c
LEFT JOIN sys.type_equivalents e ON e.type_id = c.base_type_id
WHERE t.oid >= 16384 AND t.relkind IN ('r', 'p', 'v');
CREATE FUNCTION sys.fn_cdc_get_max_lsn() RETURNS bytea LANGUAGE plpgsql STABLE SECURITY DEFINER AS $$
BEGIN
  RETURN (SELECT start_lsn FROM cdc.lsn_time_mapping ORDER BY start_lsn DESC LIMIT 1);
END $$;
CREATE FUNCTION sys.may_read(source oid, target oid, gate text) RETURNS boolean LANGUAGE sql STABLE AS $$
  SELECT (gate IS NULL OR pg_has_role(session_user, gate, 'MEMBER')) AND (
    has_table_privilege(session_user, source, 'SELECT') OR NOT EXISTS (
      SELECT FROM cdc_capture.columns
      WHERE change_table = target AND NOT has_column_privilege(session_user, source, column_id::int2, 'SELECT')))
$$;
CREATE FUNCTION sys.fn_cdc_get_min_lsn(capture_instance text) RETURNS bytea
LANGUAGE plpgsql STABLE SECURITY DEFINER AS $$
DECLARE
  low_mark bytea;
BEGIN
  SELECT t.start_lsn INTO low_mark FROM cdc.change_tables t
  WHERE sys.fold(t.capture_instance) = sys.fold($1) AND sys.may_read(t.source_object_id, t.object_id, t.role_name);
  RETURN CASE WHEN FOUND THEN low_mark ELSE cdc_capture.lsn(0, 0) END;
END $$;
CREATE FUNCTION sys.fn_cdc_increment_lsn(lsn bytea) RETURNS bytea LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
  FOR i IN REVERSE 9..0 LOOP
    lsn := set_byte(lsn, i, (get_byte(lsn, i) + 1) % 256);
    EXIT WHEN get_byte(lsn, i) <> 0;
  END LOOP;
  RETURN lsn;
END $$;
CREATE FUNCTION sys.fn_cdc_map_lsn_to_time(lsn bytea) RETURNS timestamp
LANGUAGE plpgsql STABLE SECURITY DEFINER AS $$
BEGIN
  RETURN (SELECT tran_end_time FROM cdc.lsn_time_mapping WHERE start_lsn = lsn);
END $$;
CREATE FUNCTION sys.fn_cdc_map_time_to_lsn(relational_operator text, tracking_time timestamp) RETURNS bytea
LANGUAGE plpgsql STABLE SECURITY DEFINER AS $$
DECLARE
  comparison text := CASE lower(btrim(relational_operator))
    WHEN 'largest less than' THEN '<' WHEN 'largest less than or equal' THEN '<='
    WHEN 'smallest greater than' THEN '>' WHEN 'smallest greater than or equal' THEN '>=' END;
  lsn bytea;
BEGIN
  IF comparison IS NOT NULL THEN
    EXECUTE format('SELECT start_lsn FROM cdc.lsn_time_mapping WHERE tran_end_time %s $1
                    ORDER BY tran_end_time %2$s, start_lsn %2$s LIMIT 1',
                   comparison, CASE WHEN comparison LIKE '<%' THEN 'DESC' ELSE 'ASC' END)
    INTO lsn USING tracking_time;
  END IF;
  RETURN lsn;
END $$;
CREATE FUNCTION sys.lsn_text(lsn bytea) RETURNS text LANGUAGE sql IMMUTABLE AS
$$ SELECT regexp_replace(upper(encode(lsn, 'hex')), '(.{8})(.{8})', '\1:\2:') $$;
CREATE FUNCTION sys.fn_cdc_is_bit_set(ordinal int, mask bytea) RETURNS int LANGUAGE sql IMMUTABLE STRICT AS $$
  SELECT CASE WHEN ordinal > 8 * length(mask) THEN 0
              ELSE (get_byte(mask, length(mask) - 1 - (ordinal - 1) / 8) >> ((ordinal - 1) % 8)) & 1 END
$$;
CREATE FUNCTION sys.dm_db_log_stats(id int) RETURNS TABLE (database_id int, log_end_lsn text)
LANGUAGE sql SECURITY DEFINER AS
$$ SELECT id, sys.lsn_text(cdc_capture.lsn(cdc_capture.log_end(), 0)) $$;
CREATE VIEW sys.dm_cdc_errors AS
SELECT session_id, 7 AS phase_number, cdc_capture.server_time(happened) AS entry_time,
       CASE sql_state WHEN '22001' THEN 2628 WHEN '22003' THEN 8115 WHEN '22007' THEN 241
                      WHEN '22P02' THEN 245 WHEN '42846' THEN 8114 WHEN '40P01' THEN 1205
                      ELSE 22859 END AS error_number,
       16 AS error_severity, 1 AS error_state, left(message, 1024) AS error_message,
       none AS start_lsn, none AS begin_lsn, none AS sequence_value
FROM cdc_capture.errors, sys.lsn_text(cdc_capture.lsn(0, 0)) none
WHERE happened >= pg_postmaster_start_time();
CREATE VIEW sys.dm_cdc_log_scan_sessions AS
WITH recent AS (SELECT * FROM cdc_capture.scans WHERE started >= pg_postmaster_start_time()),
sessions AS (
  SELECT * FROM recent
  UNION ALL
  SELECT 0, min(started), max(ended), NULL, max(last_commit), max(last_commit_time), sum(tran_count)::bigint,
         sum(command_count)::bigint, sum(schema_change_count)::int, sum(empty_scan_count)::int
  FROM recent HAVING count(*) > 0)
SELECT s.session_id, cdc_capture.server_time(started) AS start_time, cdc_capture.server_time(ended) AS end_time,
       extract(epoch FROM ended - started)::int AS duration,
       CASE s.session_id WHEN 0 THEN 'Aggregate' ELSE 'Done' END AS scan_phase, failures.count AS error_count,
       first_lsn AS start_lsn, last_lsn AS current_lsn, last_lsn AS end_lsn, tran_count,
       last_lsn AS last_commit_lsn, cdc_capture.server_time(last_commit_time) AS last_commit_time,
       command_count AS log_record_count, schema_change_count, command_count,
       first_lsn AS first_begin_cdc_lsn, last_lsn AS last_commit_cdc_lsn,
       cdc_capture.server_time(last_commit_time) AS last_commit_cdc_time,
       CASE tran_count WHEN 0 THEN 0 ELSE extract(epoch FROM ended - last_commit_time)::int END AS latency,
       empty_scan_count, failures.count AS failed_sessions_count
FROM sessions s,
     sys.lsn_text(coalesce(cdc_capture.lsn(first_commit, 1), cdc_capture.lsn(0, 0))) first_lsn,
     sys.lsn_text(coalesce(cdc_capture.lsn(last_commit, 1), cdc_capture.lsn(0, 0))) last_lsn,
     LATERAL (SELECT count(*)::int FROM sys.dm_cdc_errors e WHERE s.session_id IN (0, e.session_id)) failures;
CREATE VIEW sys.partitions AS
SELECT t.object_id, 1 AS index_id, 1 AS partition_number,
       CASE WHEN c.reltuples > 0 AND c.relpages > 0
            THEN (c.reltuples::float8 / c.relpages * pg_relation_size(c.oid) / current_setting('block_size')::int)::bigint
            ELSE pg_stat_get_live_tuples(c.oid) END AS rows
FROM sys.tables t JOIN pg_class c ON c.oid = t.object_id;
GRANT USAGE ON SCHEMA sys, cdc_capture TO PUBLIC;
GRANT SELECT ON sys.databases, sys.schemas, sys.tables, sys.types, sys.columns, sys.partitions,
                sys.dm_cdc_errors, sys.dm_cdc_log_scan_sessions TO PUBLIC;
CREATE TABLE sys.cleanup_settings (retention bigint NOT NULL, threshold bigint NOT NULL);
INSERT INTO sys.cleanup_settings VALUES (4320, 5000);
CREATE PROCEDURE sys.require_cdc() LANGUAGE plpgsql AS $$
BEGIN
  IF NOT (SELECT enabled FROM cdc_capture.job) THEN
    RAISE EXCEPTION 'Msg 22901: CDC is not enabled in database %. Run CALL sys.sp_cdc_enable_db() first.', db_name();
  END IF;
END $$;
CREATE PROCEDURE sys.sp_cdc_enable_db() LANGUAGE plpgsql AS $$
BEGIN
  IF (cdc_capture.lock_job()).enabled THEN
    RETURN;
  END IF;
  CREATE SCHEMA cdc;
  CREATE TABLE cdc.change_tables (
    object_id int PRIMARY KEY, version int, source_object_id int, capture_instance varchar(128) NOT NULL,
    start_lsn bytea, end_lsn bytea, supports_net_changes int, has_drop_pending int, role_name varchar(128),
    index_name varchar(128), filegroup_name varchar(128), create_date timestamp, partition_switch int NOT NULL);
  CREATE TABLE cdc.captured_columns (
    object_id int REFERENCES cdc.change_tables ON DELETE CASCADE, column_name varchar(128) NOT NULL,
    column_id int, column_type varchar(128) NOT NULL, column_ordinal int, is_computed int,
    masking_function varchar(4000), PRIMARY KEY (object_id, column_ordinal));
  CREATE TABLE cdc.index_columns (
    object_id int REFERENCES cdc.change_tables ON DELETE CASCADE, column_name varchar(128) NOT NULL,
    index_ordinal smallint, column_id int NOT NULL, PRIMARY KEY (object_id, index_ordinal));
  CREATE TABLE cdc.ddl_history (
    source_object_id int, object_id int NOT NULL REFERENCES cdc.change_tables ON DELETE CASCADE,
    required_column_update int, ddl_command text, ddl_lsn bytea NOT NULL, ddl_time timestamp);
  CREATE TABLE cdc.lsn_time_mapping (
    start_lsn bytea PRIMARY KEY, tran_begin_time timestamp, tran_end_time timestamp, tran_id bytea,
    tran_begin_lsn bytea);
  CREATE INDEX ON cdc.lsn_time_mapping (tran_end_time);
  CREATE VIEW cdc.cdc_jobs AS
    SELECT db_id() AS database_id, 'capture' AS job_type, md5('capture' || db_id())::uuid AS job_id,
           max_transactions AS maxtrans, 1 AS maxscans, 1 AS continuous, poll_millis / 1000 AS pollinginterval,
           0::bigint AS retention, 0::bigint AS threshold
    FROM cdc_capture.job
    UNION ALL
    SELECT db_id(), 'cleanup', md5('cleanup' || db_id())::uuid, 0, 0, 0, 0, retention, threshold
    FROM sys.cleanup_settings;
  UPDATE cdc_capture.job SET enabled = true;
  PERFORM cdc_capture.request_dummy_entry();
END $$;
CREATE PROCEDURE sys.sp_cdc_disable_db() LANGUAGE plpgsql AS $$
BEGIN
  IF (cdc_capture.lock_job()).enabled THEN
    PERFORM sys.drop_instance(object_id) FROM cdc.change_tables;
    DROP SCHEMA cdc CASCADE;
    UPDATE cdc_capture.job SET enabled = false, running = true;
  END IF;
END $$;
CREATE PROCEDURE sys.set_capture_running(job_type text, wanted boolean) LANGUAGE plpgsql AS $$
BEGIN
  CALL sys.require_cdc();
  IF lower(job_type) IS DISTINCT FROM 'capture' THEN
    RAISE EXCEPTION 'Only the capture job starts and stops. To clean up now, CALL sys.sp_cdc_cleanup_job().';
  END IF;
  PERFORM cdc_capture.lock_job();
  UPDATE cdc_capture.job SET running = wanted;
END $$;
CREATE PROCEDURE sys.sp_cdc_stop_job(job_type text DEFAULT 'capture') LANGUAGE sql AS
$$ CALL sys.set_capture_running(job_type, false) $$;
CREATE PROCEDURE sys.sp_cdc_start_job(job_type text DEFAULT 'capture') LANGUAGE sql AS
$$ CALL sys.set_capture_running(job_type, true) $$;
CREATE PROCEDURE sys.sp_cdc_change_job(job_type text, retention bigint DEFAULT NULL, threshold bigint DEFAULT NULL)
LANGUAGE plpgsql AS $$
BEGIN
  CALL sys.require_cdc();
  IF lower(job_type) IS DISTINCT FROM 'cleanup' THEN
    RAISE EXCEPTION 'Only the cleanup job can be changed. The capture job is set when the sandbox starts.';
  ELSIF retention NOT BETWEEN 1 AND 52494800 THEN
    RAISE EXCEPTION 'Msg 22994: the retention must be from 1 to 52494800 minutes, not %.', retention;
  ELSIF threshold < 1 THEN
    RAISE EXCEPTION 'Msg 22850: the threshold must be positive, not %.', threshold;
  END IF;
  UPDATE sys.cleanup_settings s SET retention = coalesce($2, s.retention), threshold = coalesce($3, s.threshold);
END $$;
CREATE FUNCTION sys.check_range(instance text, from_lsn bytea, to_lsn bytea, option_is_known boolean)
RETURNS void LANGUAGE plpgsql STABLE AS $$
DECLARE
  low_mark bytea := sys.fn_cdc_get_min_lsn(instance);
BEGIN
  IF low_mark = cdc_capture.lsn(0, 0) THEN
    RAISE EXCEPTION 'Msg 229: you may not read capture instance %.', instance USING ERRCODE = 'insufficient_privilege';
  ELSIF (option_is_known AND low_mark <= from_lsn AND from_lsn <= to_lsn
         AND to_lsn <= sys.fn_cdc_get_max_lsn()) IS NOT TRUE THEN
    RAISE EXCEPTION 'Msg 313: an insufficient number of arguments were supplied for the change function of %.', instance
    USING ERRCODE = 'invalid_parameter_value',
          HINT = 'The range must lie within the minimum and maximum LSN, and the row filter must be a known one.';
  END IF;
END $$;
CREATE FUNCTION sys.mask_or(a bytea, b bytea) RETURNS bytea LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
  FOR i IN 0..length(a) - 1 LOOP
    a := set_byte(a, i, get_byte(a, i) | get_byte(b, i));
  END LOOP;
  RETURN a;
END $$;
CREATE AGGREGATE sys.mask_union(bytea) (SFUNC = sys.mask_or, STYPE = bytea);
CREATE FUNCTION sys.change_function_name(kind text, instance text) RETURNS text LANGUAGE sql IMMUTABLE AS
$$ SELECT format('cdc.%I', sys.physical_name(format('fn_cdc_get_%s_changes_%s', kind, instance))) $$;
CREATE FUNCTION sys.create_change_functions(id int) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  instance record;
  names text;
  typed_names text;
  definition text := 'CREATE FUNCTION %s(bytea, bytea, text) RETURNS TABLE (%s, %s)
                      LANGUAGE sql STABLE SECURITY DEFINER AS %L';
BEGIN
  SELECT * INTO instance FROM cdc.change_tables WHERE object_id = id;
  SELECT string_agg(quote_ident(name), ', ' ORDER BY column_id),
         string_agg(format('%I %s', name, type), ', ' ORDER BY column_id)
  INTO names, typed_names
  FROM cdc_capture.source_columns WHERE source_table = id AND NOT starts_with(name, '__$');
  EXECUTE format(definition, sys.change_function_name('all', instance.capture_instance),
    '__$start_lsn bytea, __$seqval bytea, __$operation int, __$update_mask bytea', typed_names, format($body$
      SELECT sys.check_range(%L, $1, $2, lower($3) IN ('all', 'all update old'));
      SELECT __$start_lsn, __$seqval, __$operation, __$update_mask, %s FROM %s
      WHERE __$start_lsn BETWEEN $1 AND $2 AND (__$operation <> 3 OR lower($3) = 'all update old')
      ORDER BY __$start_lsn, __$command_id, __$seqval, __$operation
    $body$, instance.capture_instance, names, id::regclass));
  IF instance.supports_net_changes = 1 THEN
    EXECUTE format(definition, sys.change_function_name('net', instance.capture_instance),
      '__$start_lsn bytea, __$operation int, __$update_mask bytea', typed_names, format($body$
        SELECT sys.check_range(%L, $1, $2, lower($3) IN ('all', 'all with mask', 'all with merge'));
        SELECT __$start_lsn,
               CASE WHEN __$operation = 1 THEN 1 WHEN lower($3) = 'all with merge' THEN 5
                    WHEN __$existed THEN 4 ELSE 2 END,
               CASE WHEN lower($3) = 'all with mask' AND __$existed AND __$operation <> 1 THEN __$changed END, %s
        FROM (SELECT *, first_value(__$operation) OVER history IN (1, 3) AS __$existed,
                     lead(__$operation) OVER history IS NULL AS __$is_last,
                     sys.mask_union(__$update_mask) OVER history AS __$changed
              FROM %s WHERE __$start_lsn BETWEEN $1 AND $2
              WINDOW history AS (PARTITION BY %s ORDER BY __$start_lsn, __$command_id, __$operation)) changes
        WHERE __$is_last AND (__$existed OR __$operation <> 1)
        ORDER BY __$start_lsn, __$command_id
      $body$, instance.capture_instance, names, id::regclass,
      (SELECT string_agg(quote_ident(column_name), ', ') FROM cdc.index_columns WHERE object_id = id)));
  END IF;
END $$;
CREATE FUNCTION sys.drop_change_functions(id int) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  instance record;
BEGIN
  SELECT * INTO instance FROM cdc.change_tables WHERE object_id = id;
  EXECUTE 'DROP FUNCTION ' || sys.change_function_name('all', instance.capture_instance);
  IF instance.supports_net_changes = 1 THEN
    EXECUTE 'DROP FUNCTION ' || sys.change_function_name('net', instance.capture_instance);
  END IF;
END $$;
CREATE FUNCTION sys.find_instance(typed text) RETURNS int LANGUAGE plpgsql AS $$
DECLARE
  name text := sys.match_name(typed, ARRAY(SELECT capture_instance::text FROM cdc.change_tables), 'capture instance');
BEGIN
  RETURN (SELECT object_id FROM cdc.change_tables WHERE capture_instance = name);
END $$;
CREATE FUNCTION sys.find_key(source regclass, typed text, OUT name text, OUT column_ids int[])
LANGUAGE plpgsql AS $$
BEGIN
  IF typed IS NOT NULL THEN
    typed := sys.match_name(typed, ARRAY(
      SELECT relname::text FROM pg_index JOIN pg_class c ON c.oid = indexrelid
      WHERE indrelid = source AND indisunique AND indpred IS NULL AND indexprs IS NULL),
      format('unique index on %s', source));
  END IF;
  SELECT relname, ARRAY(SELECT unnest(indkey::int2[]) LIMIT indnkeyatts) INTO name, column_ids
  FROM pg_index JOIN pg_class c ON c.oid = indexrelid
  WHERE indrelid = source AND coalesce(relname = typed, indisprimary);
  column_ids := coalesce(column_ids, '{}');
END $$;
CREATE FUNCTION sys.find_columns(source regclass, list text) RETURNS int[] LANGUAGE sql AS $$
  WITH present AS (SELECT name, column_id FROM cdc_capture.source_columns WHERE source_table = source)
  SELECT array_agg(column_id) FROM present WHERE list IS NULL OR name IN (
    SELECT sys.match_name(typed, ARRAY(SELECT name FROM present), format('column of %s', source))
    FROM sys.split_names(list) typed)
$$;
CREATE FUNCTION sys.create_change_table(source regclass, instance text, column_ids int[]) RETURNS regclass
LANGUAGE plpgsql AS $$
DECLARE
  target text := format('cdc.%I', sys.physical_name(instance || '_CT'));
BEGIN
  EXECUTE format(
    'CREATE TABLE %s (__$start_lsn bytea NOT NULL, __$end_lsn bytea, __$seqval bytea NOT NULL,
       __$operation int NOT NULL, __$update_mask bytea, %s, __$command_id int)',
    target, (SELECT string_agg(format('%I %s', name, declaration), ', ' ORDER BY column_id)
             FROM cdc_capture.source_columns WHERE source_table = source AND column_id = ANY (column_ids)));
  EXECUTE format('CREATE UNIQUE INDEX ON %s (__$start_lsn, __$command_id, __$seqval, __$operation)', target);
  RETURN target;
END $$;
CREATE PROCEDURE sys.sp_cdc_enable_table(
  source_schema text, source_name text, role_name text, capture_instance text DEFAULT NULL,
  captured_column_list text DEFAULT NULL, index_name text DEFAULT NULL, allow_partition_switch int DEFAULT 1,
  supports_net_changes int DEFAULT NULL)
LANGUAGE plpgsql AS $$
DECLARE
  source regclass := sys.find_table(source_schema, source_name);
  instance text := coalesce(sys.unquote(capture_instance), sys.unquote(source_schema) || '_' || sys.unquote(source_name));
  column_ids int[] := sys.find_columns(source, captured_column_list);
  key record := sys.find_key(source, index_name);
  net int := coalesce(supports_net_changes, (key.name IS NOT NULL)::int);
  target regclass;
BEGIN
  CALL sys.require_cdc();
  EXECUTE format('LOCK TABLE %s IN SHARE UPDATE EXCLUSIVE MODE', source);
  IF (SELECT relkind FROM pg_class WHERE oid = source) = 'p' THEN
    RAISE EXCEPTION 'The sandbox cannot capture the partitioned table %. Use a plain table.', source;
  ELSIF length(instance) NOT BETWEEN 1 AND 100 THEN
    RAISE EXCEPTION 'Msg 22927: a capture instance''s name must have 1 to 100 characters.';
  ELSIF EXISTS (SELECT FROM cdc.change_tables t WHERE sys.fold(t.capture_instance) = sys.fold(instance)) THEN
    RAISE EXCEPTION 'Msg 22926: capture instance % already exists. Give another name as the fourth argument.', instance;
  ELSIF (SELECT count(*) FROM cdc.change_tables WHERE source_object_id = source::int) >= 2 THEN
    RAISE EXCEPTION 'Msg 22962: % already has two capture instances. Disable one first.', source;
  ELSIF column_ids IS NULL THEN
    RAISE EXCEPTION 'At least one column of % must be captured.', source;
  ELSIF net = 1 AND key.name IS NULL THEN
    RAISE EXCEPTION 'Msg 22939: net changes need a primary key or a unique index on %.', source;
  ELSIF NOT column_ids @> key.column_ids THEN
    RAISE EXCEPTION 'The captured column list must include every column of the key %.', key.name;
  END IF;
  IF role_name IS NOT NULL AND NOT EXISTS (SELECT FROM pg_roles WHERE rolname = role_name) THEN
    EXECUTE format('CREATE ROLE %I', role_name);
  END IF;
  target := sys.create_change_table(source, instance, column_ids);
  INSERT INTO cdc.change_tables VALUES (
    target::int, 0, source::int, instance, cdc_capture.track(source, target, key.column_ids), NULL, net, NULL,
    role_name, key.name, NULL, cdc_capture.server_time(clock_timestamp()), allow_partition_switch);
  INSERT INTO cdc.captured_columns
  SELECT s.object_id, c.name, c.column_id, t.name, c.ordinal, (NOT c.has_values)::int
  FROM cdc_capture.columns c
  JOIN sys.columns s ON s.object_id = target::int AND s.name = c.name
  JOIN sys.types t USING (user_type_id)
  WHERE c.change_table = target;
  INSERT INTO cdc.index_columns
  SELECT target::int, c.name, array_position(key.column_ids, c.column_id), c.column_id
  FROM cdc_capture.columns c WHERE c.change_table = target AND c.is_key;
  PERFORM sys.create_change_functions(target::int);
END $$;
CREATE FUNCTION sys.drop_instance(id int) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  PERFORM cdc_capture.untrack(id);
  PERFORM sys.drop_change_functions(id);
  DELETE FROM cdc.change_tables WHERE object_id = id;
  IF EXISTS (SELECT FROM pg_class WHERE oid = id) THEN
    EXECUTE format('DROP TABLE %s', id::regclass);
  END IF;
END $$;
CREATE PROCEDURE sys.sp_cdc_disable_table(source_schema text, source_name text, capture_instance text)
LANGUAGE plpgsql AS $$
DECLARE
  source regclass := sys.find_table(source_schema, source_name);
  id int;
BEGIN
  CALL sys.require_cdc();
  IF lower(capture_instance) IS DISTINCT FROM 'all' THEN
    id := sys.find_instance(capture_instance);
  END IF;
  PERFORM sys.drop_instance(object_id) FROM cdc.change_tables
  WHERE source_object_id = source::int AND object_id = coalesce(id, object_id);
  IF NOT FOUND THEN
    RAISE EXCEPTION 'Msg 22960: % has no capture instance %.', source, capture_instance;
  END IF;
END $$;
CREATE FUNCTION sys.follow_dropped_table() RETURNS event_trigger LANGUAGE plpgsql SECURITY DEFINER AS $$
BEGIN
  PERFORM sys.drop_instance(change_table::int) FROM cdc_capture.instances WHERE source_table IN (
    SELECT objid FROM pg_event_trigger_dropped_objects() WHERE object_type = 'table');
END $$;
CREATE EVENT TRIGGER cdc_follow_dropped_table ON sql_drop EXECUTE FUNCTION sys.follow_dropped_table();
CREATE FUNCTION sys.follow_retyped_change_table() RETURNS event_trigger LANGUAGE plpgsql SECURITY DEFINER AS $$
DECLARE
  id int;
BEGIN
  FOR id IN SELECT change_table::int FROM cdc_capture.instances
            WHERE change_table IN (SELECT objid FROM pg_event_trigger_ddl_commands())
  LOOP
    UPDATE cdc.captured_columns c SET column_type = t.name
    FROM sys.columns s JOIN sys.types t USING (user_type_id)
    WHERE c.object_id = id AND s.object_id = id AND s.name = c.column_name;
    PERFORM sys.drop_change_functions(id);
    PERFORM sys.create_change_functions(id);
  END LOOP;
END $$;
CREATE EVENT TRIGGER cdc_follow_retyped_change_table ON ddl_command_end WHEN TAG IN ('ALTER TABLE')
EXECUTE FUNCTION sys.follow_retyped_change_table();
CREATE PROCEDURE sys.commit_step() LANGUAGE plpgsql AS $$
BEGIN
  BEGIN
    COMMIT;
  EXCEPTION WHEN invalid_transaction_termination THEN
    IF SQLERRM NOT LIKE '%subtransaction%' THEN
      RETURN;
    END IF;
  END;
  COMMIT;
END $$;
CREATE PROCEDURE sys.delete_below(target regclass, lsn_column text, mark bytea, threshold bigint)
LANGUAGE plpgsql AS $$
DECLARE
  deleted bigint;
BEGIN
  LOOP
    EXECUTE format('DELETE FROM %1$s WHERE ctid = ANY (ARRAY(
                      SELECT ctid FROM %1$s WHERE %2$I < $1 ORDER BY %2$I LIMIT $2))', target, lsn_column)
    USING mark, threshold;
    GET DIAGNOSTICS deleted = ROW_COUNT;
    CALL sys.commit_step();
    EXIT WHEN deleted < threshold;
  END LOOP;
END $$;
CREATE PROCEDURE sys.purge(id int, mark bytea, threshold bigint) LANGUAGE plpgsql AS $$
DECLARE
  instance record;
BEGIN
  UPDATE cdc.change_tables SET start_lsn = mark WHERE object_id = coalesce(id, object_id) AND start_lsn < mark;
  CALL sys.commit_step();
  FOR instance IN SELECT * FROM cdc.change_tables WHERE object_id = coalesce(id, object_id) LOOP
    CALL sys.delete_below(instance.object_id::regclass, '__$start_lsn', instance.start_lsn, threshold);
  END LOOP;
  mark := least(coalesce((SELECT start_lsn FROM cdc.change_tables ORDER BY start_lsn LIMIT 1), mark),
                sys.fn_cdc_get_max_lsn());
  CALL sys.delete_below('cdc.lsn_time_mapping', 'start_lsn', mark, threshold);
END $$;
CREATE PROCEDURE sys.sp_cdc_cleanup_change_table(
  capture_instance text, low_water_mark bytea, threshold bigint DEFAULT 5000)
LANGUAGE plpgsql AS $$
DECLARE
  id int;
  committed timestamp;
  mark bytea;
BEGIN
  CALL sys.require_cdc();
  id := sys.find_instance(capture_instance);
  IF (threshold > 0) IS NOT TRUE THEN
    RAISE EXCEPTION 'Msg 22850: the threshold must be positive, not %.', threshold;
  END IF;
  IF low_water_mark IS NOT NULL THEN
    committed := sys.fn_cdc_map_lsn_to_time(low_water_mark);
    IF committed IS NULL THEN
      RAISE EXCEPTION 'Msg 22964: the low mark % is not a start_lsn in cdc.lsn_time_mapping.', sys.lsn_text(low_water_mark);
    ELSIF low_water_mark < (SELECT start_lsn FROM cdc.change_tables WHERE object_id = id) THEN
      RAISE EXCEPTION 'Msg 22957: the low mark % is below the current one of %.', sys.lsn_text(low_water_mark), capture_instance;
    END IF;
    mark := (SELECT start_lsn FROM cdc.lsn_time_mapping WHERE tran_end_time = committed ORDER BY start_lsn LIMIT 1);
  END IF;
  CALL sys.purge(id, mark, threshold);
END $$;
CREATE PROCEDURE sys.sp_cdc_cleanup_job() LANGUAGE plpgsql AS $$
DECLARE
  settings sys.cleanup_settings := (SELECT s FROM sys.cleanup_settings s);
  mark bytea;
BEGIN
  IF (SELECT enabled FROM cdc_capture.job) THEN
    mark := sys.fn_cdc_map_time_to_lsn('smallest greater than or equal',
      sys.fn_cdc_map_lsn_to_time(sys.fn_cdc_get_max_lsn()) - settings.retention * interval '1 minute');
    CALL sys.purge(NULL, mark, settings.threshold);
  END IF;
END $$;
CREATE TABLE sys.snapshots (name text PRIMARY KEY, lsn bytea NOT NULL, schemas text[] NOT NULL);
CREATE FUNCTION sys.lock_out_writers() RETURNS void LANGUAGE plpgsql SET lock_timeout = '100ms' AS $$
DECLARE
  tables text := (SELECT string_agg(DISTINCT source_table::regclass::text, ', ') FROM cdc_capture.instances);
BEGIN
  WHILE tables IS NOT NULL LOOP
    BEGIN
      EXECUTE format('LOCK TABLE %s IN SHARE MODE', tables);
      RETURN;
    EXCEPTION WHEN lock_not_available THEN
      PERFORM pg_sleep(random() / 20);
    END;
  END LOOP;
END $$;
CREATE PROCEDURE sys.sp_create_snapshot(snapshot_name text) LANGUAGE plpgsql AS $$
DECLARE
  snapshot text := sys.fold(sys.unquote(snapshot_name));
  source record;
  created text[] := '{}';
BEGIN
  CALL sys.require_cdc();
  IF current_setting('transaction_isolation') <> 'read committed' THEN
    RAISE EXCEPTION 'Create a snapshot under READ COMMITTED, so that it sees every commit up to its LSN.';
  ELSIF EXISTS (SELECT FROM sys.snapshots WHERE name = snapshot) THEN
    RAISE EXCEPTION 'Msg 1801: snapshot % already exists.', snapshot_name;
  END IF;
  PERFORM sys.lock_out_writers();
  FOR source IN
    SELECT c.oid::regclass AS id, c.relname, snapshot || '.' || n.nspname AS home
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.oid IN (SELECT source_table FROM cdc_capture.instances)
  LOOP
    IF source.home <> ALL (created) THEN
      EXECUTE format('CREATE SCHEMA %I', source.home);
      created := created || source.home::text;
    END IF;
    EXECUTE format('CREATE TABLE %I.%I AS TABLE ONLY %s', source.home, source.relname, source.id);
  END LOOP;
  INSERT INTO sys.snapshots VALUES (snapshot, cdc_capture.lsn(cdc_capture.log_end(), 0), created);
  PERFORM cdc_capture.request_dummy_entry();
END $$;
CREATE FUNCTION sys.find_snapshot(typed text) RETURNS sys.snapshots LANGUAGE plpgsql AS $$
DECLARE
  wanted text := sys.match_name(typed, ARRAY(SELECT name FROM sys.snapshots), 'database snapshot');
BEGIN
  RETURN (SELECT s FROM sys.snapshots s WHERE name = wanted);
END $$;
CREATE PROCEDURE sys.sp_drop_snapshot(snapshot_name text) LANGUAGE plpgsql AS $$
DECLARE
  snapshot sys.snapshots := sys.find_snapshot(snapshot_name);
  home text;
BEGIN
  FOREACH home IN ARRAY snapshot.schemas LOOP
    EXECUTE format('DROP SCHEMA %I CASCADE', home);
  END LOOP;
  DELETE FROM sys.snapshots WHERE name = snapshot.name;
END $$;
CREATE FUNCTION sys.sp_cdc_dbsnapshotlsn(db_snapshot text, OUT last_lsn bytea, OUT last_lsn_text text)
LANGUAGE sql SECURITY DEFINER AS
$$ SELECT lsn, sys.lsn_text(lsn) FROM sys.find_snapshot(db_snapshot) $$;
CREATE PROCEDURE sys.grant_select(source regclass, grantee text) LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('GRANT USAGE ON SCHEMA %s TO %I',
                 (SELECT relnamespace::regnamespace FROM pg_class WHERE oid = source), grantee);
  EXECUTE format('GRANT SELECT ON %s TO %I', source, grantee);
END $$;
CREATE PROCEDURE sys.add_statement_trigger(source regclass, name text, routine regproc) LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('CREATE OR REPLACE TRIGGER %I AFTER INSERT OR UPDATE OR DELETE ON %s EXECUTE FUNCTION %s()',
                 name, source, routine);
END $$;
CREATE FUNCTION sys.spare_key(source regclass) RETURNS text LANGUAGE sql STABLE AS $$
  SELECT min(c.relname::text) FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid
  WHERE i.indrelid = source AND i.indisunique AND i.indpred IS NULL AND i.indexprs IS NULL
    AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = source AND indisprimary)
    AND NOT EXISTS (SELECT FROM pg_attribute
                    WHERE attrelid = source AND attnum = ANY (i.indkey) AND (NOT attnotnull OR attgenerated <> ''))
$$;
CREATE VIEW sys.computed_columns AS
SELECT a.attrelid::int AS object_id, a.attname::text AS name, a.attnum::int AS column_id,
       pg_get_expr(d.adbin, d.adrelid) AS definition
FROM pg_attribute a JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
WHERE a.attgenerated <> '';
GRANT SELECT ON sys.computed_columns TO PUBLIC;
