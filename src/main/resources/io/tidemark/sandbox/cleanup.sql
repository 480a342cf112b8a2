-- Cleanup commits the new low mark first, and then deletes the rows below it in batches.

-- Inside a caller's transaction the steps cannot commit one by one, and become part of it. Only the
-- wording of the refusal tells that case from the one that this block itself provokes.
CREATE OR REPLACE PROCEDURE sys.commit_step() LANGUAGE plpgsql AS $$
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

CREATE OR REPLACE PROCEDURE sys.delete_below(target regclass, lsn_column text, mark bytea, threshold bigint)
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

-- Purges one instance, or all when the id is NULL. The newest mapping row stays, as it is the maximum.
CREATE OR REPLACE PROCEDURE sys.purge(id int, mark bytea, threshold bigint) LANGUAGE plpgsql AS $$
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
  CALL sys.delete_below(sys.stored_table('lsn_time_mapping'), 'start_lsn', mark, threshold);
END $$;

CREATE OR REPLACE PROCEDURE sys.sp_cdc_cleanup_change_table(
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

-- Retention counts back from the newest commit, not from the clock.
CREATE OR REPLACE PROCEDURE sys.sp_cdc_cleanup_job() LANGUAGE plpgsql AS $$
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
