-- The log's end, and the views of the capture job's progress. Both views start afresh with the server.
CREATE OR REPLACE FUNCTION sys.dm_db_log_stats(id int) RETURNS TABLE (database_id int, log_end_lsn text)
LANGUAGE sql SECURITY DEFINER AS
$$ SELECT id, sys.lsn_text(cdc_capture.lsn(cdc_capture.log_end(), 0)) $$;

CREATE OR REPLACE VIEW sys.dm_cdc_errors AS
SELECT session_id, 7 AS phase_number, cdc_capture.server_time(happened) AS entry_time,
       CASE sql_state WHEN '22001' THEN 2628 WHEN '22003' THEN 8115 WHEN '22007' THEN 241
                      WHEN '22P02' THEN 245 WHEN '42846' THEN 8114 WHEN '40P01' THEN 1205
                      ELSE 22859 END AS error_number,
       16 AS error_severity, 1 AS error_state, left(message, 1024) AS error_message,
       none AS start_lsn, none AS begin_lsn, none AS sequence_value
FROM cdc_capture.errors, sys.lsn_text(cdc_capture.lsn(0, 0)) none
WHERE happened >= pg_postmaster_start_time();

CREATE OR REPLACE VIEW sys.dm_cdc_log_scan_sessions AS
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

-- An estimate, as on SQL Server. The planner's comes first, because the live count takes rows twice
-- when ANALYZE sees them before their insert is reported.
CREATE OR REPLACE VIEW sys.partitions AS
SELECT t.object_id, 1 AS index_id, 1 AS partition_number,
       CASE WHEN c.reltuples > 0 AND c.relpages > 0
            THEN (c.reltuples::float8 / c.relpages * pg_relation_size(c.oid) / current_setting('block_size')::int)::bigint
            ELSE pg_stat_get_live_tuples(c.oid) END AS rows
FROM sys.tables t JOIN pg_class c ON c.oid = t.object_id;

GRANT USAGE ON SCHEMA sys, cdc_capture TO PUBLIC;
GRANT SELECT ON sys.databases, sys.schemas, sys.tables, sys.types, sys.columns, sys.partitions,
                sys.dm_cdc_errors, sys.dm_cdc_log_scan_sessions TO PUBLIC;
