-- Turning CDC on and off for the database, and controlling its jobs.
CREATE TABLE IF NOT EXISTS sys.cleanup_settings (retention bigint NOT NULL, threshold bigint NOT NULL);
INSERT INTO sys.cleanup_settings SELECT 4320, 5000 WHERE NOT EXISTS (SELECT FROM sys.cleanup_settings);

CREATE OR REPLACE PROCEDURE sys.require_cdc() LANGUAGE plpgsql AS $$
BEGIN
  IF NOT (SELECT enabled FROM cdc_capture.job) THEN
    RAISE EXCEPTION 'Msg 22901: CDC is not enabled in database %. Run CALL sys.sp_cdc_enable_db() first.', db_name();
  END IF;
END $$;

CREATE OR REPLACE PROCEDURE sys.sp_cdc_enable_db() LANGUAGE plpgsql AS $$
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
  CALL sys.apply_locking_reads();
  PERFORM cdc_capture.request_dummy_entry();
END $$;

CREATE OR REPLACE PROCEDURE sys.sp_cdc_disable_db() LANGUAGE plpgsql AS $$
BEGIN
  IF (cdc_capture.lock_job()).enabled THEN
    PERFORM sys.drop_instance(object_id) FROM cdc.change_tables;
    DROP SCHEMA IF EXISTS cdc, cdc_stored CASCADE;
    UPDATE cdc_capture.job SET enabled = false, running = true;
  END IF;
END $$;

CREATE OR REPLACE PROCEDURE sys.set_capture_running(job_type text, wanted boolean) LANGUAGE plpgsql AS $$
BEGIN
  CALL sys.require_cdc();
  IF lower(job_type) IS DISTINCT FROM 'capture' THEN
    RAISE EXCEPTION 'Only the capture job starts and stops. To clean up now, CALL sys.sp_cdc_cleanup_job().';
  END IF;
  PERFORM cdc_capture.lock_job();
  UPDATE cdc_capture.job SET running = wanted;
END $$;

CREATE OR REPLACE PROCEDURE sys.sp_cdc_stop_job(job_type text DEFAULT 'capture') LANGUAGE sql AS
$$ CALL sys.set_capture_running(job_type, false) $$;

CREATE OR REPLACE PROCEDURE sys.sp_cdc_start_job(job_type text DEFAULT 'capture') LANGUAGE sql AS
$$ CALL sys.set_capture_running(job_type, true) $$;

CREATE OR REPLACE PROCEDURE sys.sp_cdc_change_job(job_type text, retention bigint DEFAULT NULL, threshold bigint DEFAULT NULL)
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
