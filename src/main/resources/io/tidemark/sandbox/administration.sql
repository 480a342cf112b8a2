-- What the script of `tidemark enable` needs, so that it can name tables in any letter case.
CREATE OR REPLACE PROCEDURE sys.grant_select(source regclass, grantee text) LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('GRANT USAGE ON SCHEMA %s TO %I',
                 (SELECT relnamespace::regnamespace FROM pg_class WHERE oid = source), grantee);
  EXECUTE format('GRANT SELECT ON %s TO %I', source, grantee);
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
