-- Names as SQL Server's users type them: in any letter case, bare, in brackets or in quotes.
CREATE SCHEMA IF NOT EXISTS sys;

CREATE OR REPLACE FUNCTION sys.fold(name text) RETURNS text LANGUAGE sql IMMUTABLE AS
$$ SELECT lower(name COLLATE "und-x-icu") $$;

-- What PostgreSQL makes of an unquoted name: it lowers ASCII letters only.
CREATE OR REPLACE FUNCTION sys.physical_name(name text) RETURNS text LANGUAGE sql IMMUTABLE AS
$$ SELECT lower(name COLLATE "C") $$;

CREATE OR REPLACE FUNCTION sys.unquote(name text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
  SELECT CASE WHEN name LIKE '[%]' THEN replace(substr(name, 2, length(name) - 2), ']]', ']')
              WHEN name LIKE '"%"' THEN replace(substr(name, 2, length(name) - 2), '""', '"')
              ELSE name END
$$;

CREATE OR REPLACE FUNCTION sys.split_names(list text) RETURNS SETOF text LANGUAGE sql IMMUTABLE AS $$
  SELECT btrim(m[1], E' \t\r\n')
  FROM regexp_matches(list, '\s*(\[(?:[^]]|\]\])*\]|"(?:[^"]|"")*"|[^,\s][^,]*)', 'g') m
$$;

-- Picks the name that was meant. PostgreSQL can hold names that differ only in case.
CREATE OR REPLACE FUNCTION sys.match_name(typed text, names text[], what text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  bare text := sys.unquote(typed);
  matches text[] := ARRAY(SELECT n FROM unnest(names) n WHERE sys.fold(n) IN (sys.fold(bare), sys.fold(typed)));
BEGIN
  IF typed = ANY (matches) THEN
    RETURN typed;
  ELSIF bare = ANY (matches) THEN
    RETURN bare;
  ELSIF cardinality(matches) = 0 THEN
    RAISE EXCEPTION 'There is no % named %.', what, quote_nullable(typed) USING ERRCODE = 'undefined_object';
  ELSIF cardinality(matches) > 1 THEN
    RAISE EXCEPTION 'More than one % is named %. Type one of % exactly.', what, quote_literal(typed), matches;
  END IF;
  RETURN matches[1];
END $$;

CREATE OR REPLACE FUNCTION sys.find_table(schema_name text, table_name text) RETURNS regclass LANGUAGE plpgsql AS $$
DECLARE
  home regnamespace := quote_ident(
    sys.match_name(schema_name, ARRAY(SELECT nspname::text FROM pg_namespace), 'schema'));
BEGIN
  RETURN format('%s.%I', home, sys.match_name(
    table_name, ARRAY(SELECT relname::text FROM pg_class WHERE relnamespace = home AND relkind IN ('r', 'p')),
    format('table in schema %s', home)));
END $$;
