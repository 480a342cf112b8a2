-- Run through the PostgreSQL port. What is created in sys can be called in T-SQL.

-- Schema changes are not followed here, and the trigger would fire for every database of the server.
DROP EVENT TRIGGER cdc_note_schema_change;

CREATE OR REPLACE FUNCTION sys.fn_cdc_get_max_lsn() RETURNS sys.varbinary
LANGUAGE plpgsql STABLE SECURITY DEFINER AS $$
DECLARE
  lsn sys.varbinary;
BEGIN
  EXECUTE format('SELECT start_lsn FROM %I.lsn_time_mapping ORDER BY start_lsn DESC LIMIT 1',
                 sys.db_name()::text || '_cdc') INTO lsn;
  RETURN lsn;
END $$;

CREATE OR REPLACE FUNCTION sys.fn_cdc_is_bit_set(ordinal int, mask sys.varbinary) RETURNS sys.bit
LANGUAGE plpgsql IMMUTABLE STRICT AS $$
DECLARE
  bytes bytea := mask::bytea;
BEGIN
  RETURN (get_byte(bytes, pg_catalog.length(bytes) - 1 - (ordinal - 1) / 8) >> ((ordinal - 1) % 8)) & 1;
END $$;

CREATE OR REPLACE FUNCTION sys.dm_db_log_stats(id int) RETURNS TABLE (log_end_lsn sys.nvarchar)
LANGUAGE plpgsql SECURITY DEFINER AS $$
BEGIN
  log_end_lsn := regexp_replace(encode(cdc_capture.lsn(cdc_capture.log_end(), 0), 'hex'), '(.{8})(.{8})', '\1:\2:');
  RETURN NEXT;
END $$;

-- Babelfish has neither security policies nor defaults that CDC misses, and hides no definition from a login.
CREATE OR REPLACE VIEW sys.security_policies AS SELECT 0 AS object_id, 0 AS is_enabled WHERE false;
CREATE OR REPLACE VIEW sys.security_predicates AS SELECT 0 AS object_id, 0 AS target_object_id, 0 AS predicate_type WHERE false;
CREATE OR REPLACE VIEW sys.system_internals_partition_columns AS
SELECT 0::bigint AS partition_id, 0 AS partition_column_id, 0 AS has_default WHERE false;
GRANT SELECT ON sys.security_policies, sys.security_predicates, sys.system_internals_partition_columns TO PUBLIC;
DO $$
DECLARE
  definition text := pg_get_functiondef('sys.has_perms_by_name'::regproc);
  granted text := $if$IF cs_as_securable_class = 'database' AND cs_as_permission = 'view definition' THEN RETURN 1; END IF; $if$;
BEGIN
  IF strpos(definition, granted) = 0 THEN
    EXECUTE replace(definition, 'IF implied_dbo_permissions IS NULL', granted || 'IF implied_dbo_permissions IS NULL');
  END IF;
END $$;

-- The server's own views have a constant 0 here. They must not depend on cdc_capture, which is dropped.
DO $$
DECLARE
  view regclass;
  flag text;
  condition text;
  patched text;
BEGIN
  FOR view, flag, condition IN VALUES
    ('sys.databases', 'is_cdc_enabled', 'to_regnamespace(quote_ident(d.name::text || ''_cdc'')) IS NOT NULL'),
    ('sys.tables', 'is_tracked_by_cdc', 'EXISTS (SELECT FROM pg_publication_rel WHERE prrelid = t.oid)')
  LOOP
    patched := replace(pg_get_viewdef(view), '(0)::sys."bit" AS ' || flag,
                       format('(%s)::int::sys."bit" AS %s', condition, flag));
    IF patched <> pg_get_viewdef(view) THEN
      EXECUTE format('CREATE OR REPLACE VIEW %s AS %s', view, patched);
    END IF;
  END LOOP;
END $$;

CREATE PROCEDURE cdc_capture.enable_table(schema_name text, table_name text) LANGUAGE plpgsql AS $$
DECLARE
  source regclass := format('%I.%I', lower('tidemark_source_' || schema_name), lower(table_name));
  instance text := schema_name || '_' || table_name;
  target text := format('tidemark_source_cdc.%I', lower(instance || '_CT'));
  key int[] := coalesce((SELECT conkey FROM pg_constraint WHERE conrelid = source AND contype = 'p'), '{}');
  id int;
BEGIN
  EXECUTE format(
    'CREATE TABLE %s (__$start_lsn sys.varbinary(10) NOT NULL, __$end_lsn sys.varbinary(10),
       __$seqval sys.varbinary(10) NOT NULL, __$operation int NOT NULL, __$update_mask sys.varbinary(128),
       %s, __$command_id int)',
    target,
    (SELECT string_agg(
       format('%I %s', attname, format_type(atttypid, atttypmod))
         || CASE WHEN attcollation <> 0 THEN ' COLLATE ' || attcollation::regcollation ELSE '' END,
       ', ' ORDER BY attnum)
     FROM pg_attribute WHERE attrelid = source AND attnum > 0 AND NOT attisdropped));
  EXECUTE format('CREATE UNIQUE INDEX ON %s (__$start_lsn, __$command_id, __$seqval, __$operation)', target);
  EXECUTE format('ALTER TABLE %s OWNER TO tidemark_source_dbo', target);
  id := target::regclass::int;

  INSERT INTO tidemark_source_cdc.change_tables (
    object_id, version, source_object_id, capture_instance, start_lsn, supports_net_changes, create_date, partition_switch)
  VALUES (id, 0, source::int, instance, cdc_capture.track(source, id::regclass, key), 0,
          cdc_capture.server_time(clock_timestamp()), 0);
  UPDATE cdc_capture.columns c SET is_max = c.declaration ~ 'var(char|binary)' AND a.atttypmod < 0
  FROM pg_attribute a WHERE c.change_table = id::oid AND a.attrelid = source AND a.attnum = c.column_id;

  INSERT INTO tidemark_source_cdc.captured_columns
  SELECT id, name, column_id, declaration, ordinal, (NOT has_values)::int
  FROM cdc_capture.columns WHERE change_table = id::oid;
  INSERT INTO tidemark_source_cdc.index_columns
  SELECT id, name, array_position(key, column_id), column_id
  FROM cdc_capture.columns WHERE change_table = id::oid AND is_key;
END $$;

UPDATE cdc_capture.job SET enabled = true;
