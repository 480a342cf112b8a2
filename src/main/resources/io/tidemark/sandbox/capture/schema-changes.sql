-- ALTER TABLE is noted in the log, and reaches the change table when capture reads the note.
CREATE OR REPLACE FUNCTION cdc_capture.note_schema_change() RETURNS event_trigger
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

DROP EVENT TRIGGER IF EXISTS cdc_note_schema_change;
CREATE EVENT TRIGGER cdc_note_schema_change ON ddl_command_end WHEN TAG IN ('ALTER TABLE')
EXECUTE FUNCTION cdc_capture.note_schema_change();

CREATE OR REPLACE FUNCTION cdc_capture.apply_schema_change(note json, committed bigint) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  target oid := note ->> 'change_table';
  source oid := (SELECT source_table FROM cdc_capture.instances WHERE change_table = target);
  col record;
  retype text;
  had_view boolean;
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
    -- A column that a view shows cannot change its type.
    had_view := cdc_capture.set_locking_reads(target, false);
    retype := format('ALTER TABLE %s ALTER %I TYPE %s', target::regclass, col.name, col.declaration);
    -- An explicit cast cuts text short in silence, so it is only for types with no other conversion.
    BEGIN
      EXECUTE retype;
    EXCEPTION WHEN datatype_mismatch THEN
      EXECUTE retype || format(' USING %I::%s', col.name, col.type);
    END;
    PERFORM cdc_capture.set_locking_reads(target, had_view);
  END LOOP;
  INSERT INTO ${cdc}.ddl_history
    (source_object_id, object_id, required_column_update, ddl_command, ddl_lsn, ddl_time)
  VALUES (source::int, target::int, (retype IS NOT NULL)::int, note ->> 'command',
          cdc_capture.lsn(committed, 1), cdc_capture.server_time((note ->> 'time')::timestamptz));
END $$;
