-- The stand-in for a database snapshot: copies of the captured tables as of one LSN.
CREATE TABLE IF NOT EXISTS sys.snapshots (name text PRIMARY KEY, lsn bytea NOT NULL, schemas text[] NOT NULL);

-- Lets go and tries again well before a writer that takes the tables in another order would be
-- chosen as a deadlock's victim.
CREATE OR REPLACE FUNCTION sys.lock_out_writers() RETURNS void LANGUAGE plpgsql SET lock_timeout = '100ms' AS $$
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

CREATE OR REPLACE PROCEDURE sys.sp_create_snapshot(snapshot_name text) LANGUAGE plpgsql AS $$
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

CREATE OR REPLACE FUNCTION sys.find_snapshot(typed text) RETURNS sys.snapshots LANGUAGE plpgsql AS $$
DECLARE
  wanted text := sys.match_name(typed, ARRAY(SELECT name FROM sys.snapshots), 'database snapshot');
BEGIN
  RETURN (SELECT s FROM sys.snapshots s WHERE name = wanted);
END $$;

CREATE OR REPLACE PROCEDURE sys.sp_drop_snapshot(snapshot_name text) LANGUAGE plpgsql AS $$
DECLARE
  snapshot sys.snapshots := sys.find_snapshot(snapshot_name);
  home text;
BEGIN
  FOREACH home IN ARRAY snapshot.schemas LOOP
    EXECUTE format('DROP SCHEMA %I CASCADE', home);
  END LOOP;
  DELETE FROM sys.snapshots WHERE name = snapshot.name;
END $$;

-- A function, because that is what the PostgreSQL driver makes of JDBC's {call ...}.
CREATE OR REPLACE FUNCTION sys.sp_cdc_dbsnapshotlsn(db_snapshot text, OUT last_lsn bytea, OUT last_lsn_text text)
LANGUAGE sql SECURITY DEFINER AS
$$ SELECT lsn, sys.lsn_text(lsn) FROM sys.find_snapshot(db_snapshot) $$;
