-- Starting and ending the capture of a table into a change table.
CREATE OR REPLACE FUNCTION cdc_capture.refuse_truncate() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'Msg 4711: % cannot be truncated while its changes are captured. Use DELETE.',
    TG_RELID::regclass;
END $$;

-- The log does not show where statements begin, which the order of key changes depends on.
CREATE OR REPLACE FUNCTION cdc_capture.mark_update() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_logical_emit_message(true, 'cdc_update', TG_RELID::text);
  RETURN NULL;
END $$;

-- Captures the columns that the two tables share by name, and returns the instance's first LSN.
CREATE OR REPLACE FUNCTION cdc_capture.track(source regclass, target regclass, key_columns int[]) RETURNS bytea
LANGUAGE plpgsql AS $$
DECLARE
  log_end bigint;
BEGIN
  -- Waiting out the table's writers puts each of their transactions wholly on one side of the start.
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

CREATE OR REPLACE FUNCTION cdc_capture.untrack(target oid) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  -- NULL once the source table has been dropped.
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
