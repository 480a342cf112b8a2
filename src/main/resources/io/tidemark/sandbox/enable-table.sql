-- Creating and dropping capture instances.
CREATE OR REPLACE FUNCTION sys.find_instance(typed text) RETURNS int LANGUAGE plpgsql AS $$
DECLARE
  name text := sys.match_name(typed, ARRAY(SELECT capture_instance::text FROM cdc.change_tables), 'capture instance');
BEGIN
  RETURN (SELECT object_id FROM cdc.change_tables WHERE capture_instance = name);
END $$;

-- The named unique index, or else the primary key. A table with neither has no key columns.
CREATE OR REPLACE FUNCTION sys.find_key(source regclass, typed text, OUT name text, OUT column_ids int[])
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

CREATE OR REPLACE FUNCTION sys.find_columns(source regclass, list text) RETURNS int[] LANGUAGE sql AS $$
  WITH present AS (SELECT name, column_id FROM cdc_capture.source_columns WHERE source_table = source)
  SELECT array_agg(column_id) FROM present WHERE list IS NULL OR name IN (
    SELECT sys.match_name(typed, ARRAY(SELECT name FROM present), format('column of %s', source))
    FROM sys.split_names(list) typed)
$$;

CREATE OR REPLACE FUNCTION sys.create_change_table(source regclass, instance text, column_ids int[]) RETURNS regclass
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

CREATE OR REPLACE PROCEDURE sys.sp_cdc_enable_table(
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
  -- Two sessions that enable one table must not both count its instances as they were.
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
  ELSIF EXISTS (SELECT FROM cdc_capture.source_columns
                WHERE source_table = source AND column_id = ANY (key.column_ids) AND is_nullable) THEN
    RAISE EXCEPTION 'Msg 22838: index % cannot be the capture key of %, since a column of it allows NULL.', key.name, source;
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
  CALL sys.apply_locking_reads();
END $$;

CREATE OR REPLACE FUNCTION sys.drop_instance(id int) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  PERFORM cdc_capture.untrack(id);
  PERFORM sys.drop_change_functions(id);
  DELETE FROM cdc.change_tables WHERE object_id = id;
  -- DROP SCHEMA or a DROP TABLE of both tables can have taken the change table already.
  IF EXISTS (SELECT FROM pg_class WHERE oid = id) THEN
    EXECUTE format('DROP TABLE %s CASCADE', id::regclass);
  END IF;
END $$;

CREATE OR REPLACE PROCEDURE sys.sp_cdc_disable_table(source_schema text, source_name text, capture_instance text)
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

CREATE OR REPLACE FUNCTION sys.follow_dropped_table() RETURNS event_trigger LANGUAGE plpgsql SECURITY DEFINER AS $$
BEGIN
  PERFORM sys.drop_instance(change_table::int) FROM cdc_capture.instances WHERE source_table IN (
    SELECT objid FROM pg_event_trigger_dropped_objects() WHERE object_type = 'table');
END $$;

DROP EVENT TRIGGER IF EXISTS cdc_follow_dropped_table;
CREATE EVENT TRIGGER cdc_follow_dropped_table ON sql_drop EXECUTE FUNCTION sys.follow_dropped_table();

CREATE OR REPLACE FUNCTION sys.keep_capture_key() RETURNS event_trigger LANGUAGE plpgsql SECURITY DEFINER AS $$
DECLARE
  key record;
BEGIN
  IF to_regclass('cdc.change_tables') IS NULL THEN
    RETURN;
  END IF;
  SELECT c.oid::regclass AS source, t.index_name, d.original INTO key
  FROM pg_event_trigger_dropped_objects() d
  JOIN cdc.change_tables t ON d.object_type = 'index' AND t.index_name = d.object_name
  JOIN pg_class c ON c.oid = t.source_object_id AND c.relnamespace = to_regnamespace(quote_ident(d.schema_name));
  IF FOUND THEN
    -- An index that goes with its constraint has another number.
    RAISE EXCEPTION 'Msg %: index % is the capture key of %. Disable the capture instance first.',
      CASE WHEN key.original THEN 22983 ELSE 22979 END, key.index_name, key.source;
  END IF;
END $$;

DROP EVENT TRIGGER IF EXISTS cdc_keep_capture_key;
CREATE EVENT TRIGGER cdc_keep_capture_key ON sql_drop WHEN TAG IN ('DROP INDEX', 'ALTER TABLE')
EXECUTE FUNCTION sys.keep_capture_key();

CREATE OR REPLACE FUNCTION sys.follow_retyped_change_table() RETURNS event_trigger LANGUAGE plpgsql SECURITY DEFINER AS $$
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

DROP EVENT TRIGGER IF EXISTS cdc_follow_retyped_change_table;
CREATE EVENT TRIGGER cdc_follow_retyped_change_table ON ddl_command_end WHEN TAG IN ('ALTER TABLE')
EXECUTE FUNCTION sys.follow_retyped_change_table();
