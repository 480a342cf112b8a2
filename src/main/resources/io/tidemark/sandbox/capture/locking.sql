-- SQL Server's read locks, which PostgreSQL lacks. A table of schema cdc moves to schema cdc_stored, and
-- a view takes its name. Read under READ COMMITTED, the view first waits for the table's open writers.

-- Inserts take one lock and other writes another, so that capture and cleanup do not wait for each other.
CREATE OR REPLACE FUNCTION cdc_capture.hold_off_readers() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(TG_RELID::int, (TG_OP = 'INSERT')::int);
  RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION cdc_capture.await_writers(stored int) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  IF current_setting('transaction_isolation') = 'read committed' THEN
    FOR kind IN 0..1 LOOP
      -- Rolling the block back frees the lock. Unlike an unlock, that also happens on a cancel.
      BEGIN
        PERFORM pg_advisory_xact_lock_shared(stored, kind);
        RAISE EXCEPTION 'granted';
      EXCEPTION WHEN raise_exception THEN
        NULL;
      END;
    END LOOP;
  END IF;
  RETURN true;
END $$;

CREATE OR REPLACE FUNCTION cdc_capture.move_grants(giver regclass, taker regclass) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  privilege text;
  holder text;
BEGIN
  FOR privilege, holder IN
    SELECT privilege_type, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
    FROM pg_class, aclexplode(relacl) WHERE oid = giver AND grantee <> relowner
  LOOP
    EXECUTE format('GRANT %1$s ON %2$s TO %4$s; REVOKE %1$s ON %3$s FROM %4$s', privilege, taker, giver, holder);
  END LOOP;
END $$;

-- Takes the table, not its view, and returns whether its reads were locking before.
CREATE OR REPLACE FUNCTION cdc_capture.set_locking_reads(target regclass, wanted boolean) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
  was boolean;
  front text;
BEGIN
  SELECT relnamespace::regnamespace::text = 'cdc_stored', format('${cdc}.%I', relname) INTO was, front
  FROM pg_class WHERE oid = target;
  IF wanted AND NOT was THEN
    IF to_regnamespace('cdc_stored') IS NULL THEN
      CREATE SCHEMA cdc_stored;
    END IF;
    EXECUTE format('ALTER TABLE %s SET SCHEMA cdc_stored', target);
    EXECUTE format('CREATE TRIGGER hold_off_readers BEFORE INSERT OR UPDATE OR DELETE ON %s
                    EXECUTE FUNCTION cdc_capture.hold_off_readers()', target);
    EXECUTE format('CREATE VIEW %s AS SELECT * FROM %s WHERE (SELECT cdc_capture.await_writers(%s))',
                   front, target, target::int);
    PERFORM cdc_capture.move_grants(target, front::regclass);
  ELSIF was AND NOT wanted THEN
    PERFORM cdc_capture.move_grants(front::regclass, target);
    EXECUTE format('DROP VIEW %s', front);
    EXECUTE format('DROP TRIGGER hold_off_readers ON %s', target);
    EXECUTE format('ALTER TABLE %s SET SCHEMA ${cdc}', target);
  END IF;
  RETURN was;
END $$;
