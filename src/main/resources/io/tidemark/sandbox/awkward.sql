-- The switch for what SQL Server does and PostgreSQL would not: locking reads, updates that are recorded
-- as deletes and inserts, and NULL for an added column's default.
CREATE OR REPLACE FUNCTION sys.stored_table(name text) RETURNS regclass LANGUAGE sql STABLE AS
$$ SELECT coalesce(to_regclass('cdc_stored.' || name), to_regclass('cdc.' || name)) $$;

-- Brings every table that capture or cleanup writes into line with the switch.
CREATE OR REPLACE PROCEDURE sys.apply_locking_reads() LANGUAGE sql AS $$
  SELECT cdc_capture.set_locking_reads(target, awkward)
  FROM cdc_capture.job, (
    SELECT sys.stored_table(name) FROM unnest(ARRAY['change_tables', 'ddl_history', 'lsn_time_mapping']) name
    UNION ALL
    SELECT change_table::regclass FROM cdc_capture.instances) tables (target)
  WHERE enabled
$$;

CREATE OR REPLACE PROCEDURE sys.sp_set_awkward(wanted boolean) LANGUAGE plpgsql AS $$
BEGIN
  IF (cdc_capture.lock_job()).awkward IS DISTINCT FROM wanted THEN
    UPDATE cdc_capture.job SET awkward = wanted, catalog_version = catalog_version + 1;
    CALL sys.apply_locking_reads();
  END IF;
END $$;

-- Both servers add a column with a default without writing it to the rows, but PostgreSQL's log fills it
-- in. So the rows that lack it are listed, and each one's next change follows a note that tells capture.
CREATE TABLE IF NOT EXISTS sys.added_columns (source_table oid, column_id int, PRIMARY KEY (source_table, column_id));
INSERT INTO sys.added_columns SELECT attrelid, attnum FROM pg_attribute WHERE atthasmissing ON CONFLICT DO NOTHING;

CREATE TABLE IF NOT EXISTS sys.unfilled_rows (
  source_table oid, place tid, column_id int, written_by xid NOT NULL, PRIMARY KEY (source_table, place, column_id));

-- SQL Server has this as has_default in sys.system_internals_partition_columns.
CREATE OR REPLACE VIEW sys.unfilled_columns AS
SELECT attrelid::int AS object_id, attnum::int AS column_id
FROM cdc_capture.job, pg_attribute
WHERE awkward AND atthasmissing
  AND EXISTS (SELECT FROM sys.unfilled_rows WHERE source_table = attrelid AND column_id = attnum);
GRANT SELECT ON sys.unfilled_columns TO PUBLIC;

-- A rebuild of the table, such as VACUUM FULL, fills all rows and clears atthasmissing.
CREATE OR REPLACE FUNCTION sys.note_unfilled_row() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $$
BEGIN
  PERFORM pg_logical_emit_message(true, 'cdc_unfilled', TG_RELID || ' ' || attname)
  FROM cdc_capture.job, sys.unfilled_rows JOIN pg_attribute ON attrelid = source_table AND attnum = column_id
  WHERE awkward AND atthasmissing AND source_table = TG_RELID AND place = OLD.ctid AND written_by = OLD.xmin;
  RETURN coalesce(NEW, OLD);
END $$;

CREATE OR REPLACE FUNCTION sys.list_unfilled_rows() RETURNS event_trigger LANGUAGE plpgsql SECURITY DEFINER AS $$
DECLARE
  added sys.added_columns;
BEGIN
  FOR added IN
    INSERT INTO sys.added_columns
    SELECT attrelid, attnum FROM pg_attribute
    WHERE atthasmissing AND attrelid IN (
      SELECT objid FROM pg_event_trigger_ddl_commands() WHERE schema_name NOT IN ('sys', 'cdc_capture'))
    ON CONFLICT DO NOTHING RETURNING *
  LOOP
    CONTINUE WHEN NOT (SELECT awkward FROM cdc_capture.job);
    EXECUTE format('INSERT INTO sys.unfilled_rows SELECT tableoid, ctid, %s, xmin FROM ONLY %s',
                   added.column_id, added.source_table::regclass);
    EXECUTE format('CREATE OR REPLACE TRIGGER cdc_note_unfilled_row BEFORE UPDATE OR DELETE ON %s
                    FOR EACH ROW EXECUTE FUNCTION sys.note_unfilled_row()', added.source_table::regclass);
  END LOOP;
END $$;

DROP EVENT TRIGGER IF EXISTS cdc_list_unfilled_rows;
CREATE EVENT TRIGGER cdc_list_unfilled_rows ON ddl_command_end WHEN TAG IN ('ALTER TABLE')
EXECUTE FUNCTION sys.list_unfilled_rows();
