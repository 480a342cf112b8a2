-- What the script of `tidemark enable` needs, so that it can name tables in any letter case.
CREATE OR REPLACE PROCEDURE sys.grant_select(source regclass, grantee text) LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('GRANT USAGE ON SCHEMA %s TO %I',
                 (SELECT relnamespace::regnamespace FROM pg_class WHERE oid = source), grantee);
  EXECUTE format('GRANT SELECT ON %s TO %I', source, grantee);
END $$;

-- Grants CDC's own records, and the change tables of the tables that the grantee may read. An earlier release
-- gave the whole schema to the shared role, or to another gating role of the login. These grants replace that.
CREATE OR REPLACE PROCEDURE sys.grant_changes(grantee text, shared_role text) LANGUAGE plpgsql AS $$
DECLARE
  reader record;
  name text;
BEGIN
  FOR reader IN
    SELECT r.oid, r.rolname, whole FROM pg_roles r, LATERAL (
      SELECT EXISTS (SELECT FROM pg_default_acl, aclexplode(defaclacl) a
                     WHERE defaclnamespace = 'cdc'::regnamespace AND a.grantee = r.oid)) s (whole)
    WHERE r.rolname = $1::name OR (whole AND (r.rolname = shared_role OR (
      r.rolname IN (SELECT role_name FROM cdc.change_tables) AND EXISTS (
        SELECT FROM pg_auth_members earlier JOIN pg_auth_members own USING (member)
        WHERE earlier.roleid = r.oid AND pg_get_userbyid(own.roleid) = $1::name))))
  LOOP
    IF reader.whole THEN
      EXECUTE format('ALTER DEFAULT PRIVILEGES IN SCHEMA cdc REVOKE SELECT ON TABLES FROM %1$I;
                      REVOKE SELECT ON ALL TABLES IN SCHEMA cdc FROM %1$I', reader.rolname);
    END IF;
    EXECUTE format('GRANT USAGE ON SCHEMA cdc TO %1$I;
                    GRANT SELECT ON cdc.change_tables, cdc.captured_columns, cdc.index_columns,
                      cdc.lsn_time_mapping, cdc.ddl_history, cdc.cdc_jobs TO %1$I', reader.rolname);
    FOR name IN
      SELECT c.relname FROM cdc.change_tables t JOIN pg_class c ON c.oid = t.object_id
      WHERE has_table_privilege(reader.oid, t.source_object_id::oid, 'SELECT')
         OR (t.source_object_id = to_regclass('tidemark.ChangeContext')::int AND EXISTS (
               SELECT FROM pg_trigger WHERE tgname = 'tidemark_author' AND has_table_privilege(reader.oid, tgrelid, 'SELECT')))
    LOOP
      EXECUTE format('GRANT SELECT ON cdc.%I TO %I', name, reader.rolname);
    END LOOP;
  END LOOP;
END $$;

CREATE OR REPLACE PROCEDURE sys.add_statement_trigger(source regclass, name text, routine regproc) LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('CREATE OR REPLACE TRIGGER %I AFTER INSERT OR UPDATE OR DELETE ON %s EXECUTE FUNCTION %s()',
                 name, source, routine);
END $$;

-- A unique index that can stand in for a missing primary key.
CREATE OR REPLACE FUNCTION sys.spare_key(source regclass) RETURNS text LANGUAGE sql STABLE AS $$
  SELECT min(c.relname::text) FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid
  WHERE i.indrelid = source AND i.indisunique AND i.indpred IS NULL AND i.indexprs IS NULL
    AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = source AND indisprimary)
    AND NOT EXISTS (SELECT FROM pg_attribute
                    WHERE attrelid = source AND attnum = ANY (i.indkey) AND (NOT attnotnull OR attgenerated <> ''))
$$;

-- What `tidemark check` asks about beyond the tables and their columns.
CREATE OR REPLACE VIEW sys.computed_columns AS
SELECT a.attrelid::int AS object_id, a.attname::text AS name, a.attnum::int AS column_id,
       -- On SQL Server the formula decides the column's type.
       format('CAST(%s AS %s)', pg_get_expr(d.adbin, d.adrelid), format_type(a.atttypid, a.atttypmod)) AS definition
FROM pg_attribute a JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
WHERE a.attgenerated <> '';

GRANT SELECT ON sys.computed_columns TO PUBLIC;
