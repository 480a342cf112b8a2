-- The end of a capture cycle, and the record of past cycles.
CREATE UNLOGGED TABLE IF NOT EXISTS cdc_capture.scans (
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

CREATE UNLOGGED TABLE IF NOT EXISTS cdc_capture.errors (
  id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  session_id int NOT NULL,
  happened timestamptz NOT NULL,
  sql_state text,
  message text
);

CREATE OR REPLACE FUNCTION cdc_capture.commit_time(micros bigint) RETURNS timestamptz LANGUAGE sql STABLE AS
$$ SELECT timestamptz '2000-01-01 00:00+00' + micros * interval '1 microsecond' $$;

-- A commit reaches the log a moment before other sessions can see it.
CREATE OR REPLACE FUNCTION cdc_capture.await_visible(xids bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  WHILE EXISTS (
    SELECT FROM pg_current_snapshot() snapshot,
      LATERAL (SELECT pg_snapshot_xmax(snapshot)::text::bigint AS xid) newest, unnest(xids) logged
    -- The log has only an id's low 32 bits; the full id is the one nearest to the newest.
    WHERE logged <> 0 AND NOT pg_visible_in_snapshot(
      (newest.xid + (logged - newest.xid)::bit(32)::int)::text::xid8, snapshot))
  LOOP
    PERFORM pg_sleep(0.002);
  END LOOP;
END $$;

-- The arrays hold one element for each commit. A dummy entry has the transaction id 0.
CREATE OR REPLACE FUNCTION cdc_capture.finish_cycle(
  commits bigint[], begins bigint[], xids bigint[], times bigint[], commands bigint, schema_changes int)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  last int := cardinality(commits);
  transactions int := cardinality(array_remove(xids, 0));
  newest int := (SELECT max(session_id) FROM cdc_capture.scans);
BEGIN
  IF last > 0 THEN
    PERFORM cdc_capture.await_visible(xids);
    INSERT INTO ${cdc}.lsn_time_mapping (start_lsn, tran_begin_time, tran_end_time, tran_id, tran_begin_lsn)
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

CREATE OR REPLACE FUNCTION cdc_capture.record_error(sql_state text, message text) RETURNS void LANGUAGE sql AS $$
  INSERT INTO cdc_capture.errors
  VALUES (DEFAULT, (SELECT coalesce(max(session_id), 0) + 1 FROM cdc_capture.scans), now(), $1, $2);
  DELETE FROM cdc_capture.errors WHERE id <= (SELECT max(id) - 32 FROM cdc_capture.errors);
$$;
