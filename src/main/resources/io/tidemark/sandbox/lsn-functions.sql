-- The sys.fn_cdc_* functions. They are PL/pgSQL because schema cdc does not exist yet.
CREATE OR REPLACE FUNCTION sys.fn_cdc_get_max_lsn() RETURNS bytea LANGUAGE plpgsql STABLE SECURITY DEFINER AS $$
BEGIN
  RETURN (SELECT start_lsn FROM cdc.lsn_time_mapping ORDER BY start_lsn DESC LIMIT 1);
END $$;

CREATE OR REPLACE FUNCTION sys.may_read(source oid, target oid, gate text) RETURNS boolean LANGUAGE sql STABLE AS $$
  SELECT (gate IS NULL OR pg_has_role(session_user, gate, 'MEMBER')) AND (
    has_table_privilege(session_user, source, 'SELECT') OR NOT EXISTS (
      SELECT FROM cdc_capture.columns
      WHERE change_table = target AND NOT has_column_privilege(session_user, source, column_id::int2, 'SELECT')))
$$;

-- Ten zero bytes for an instance that is unknown, or that the caller may not read.
CREATE OR REPLACE FUNCTION sys.fn_cdc_get_min_lsn(capture_instance text) RETURNS bytea
LANGUAGE plpgsql STABLE SECURITY DEFINER AS $$
DECLARE
  low_mark bytea;
BEGIN
  SELECT t.start_lsn INTO low_mark FROM cdc.change_tables t
  WHERE sys.fold(t.capture_instance) = sys.fold($1) AND sys.may_read(t.source_object_id, t.object_id, t.role_name);
  RETURN CASE WHEN FOUND THEN low_mark ELSE cdc_capture.lsn(0, 0) END;
END $$;

CREATE OR REPLACE FUNCTION sys.fn_cdc_increment_lsn(lsn bytea) RETURNS bytea LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
  FOR i IN REVERSE 9..0 LOOP
    lsn := set_byte(lsn, i, (get_byte(lsn, i) + 1) % 256);
    EXIT WHEN get_byte(lsn, i) <> 0;
  END LOOP;
  RETURN lsn;
END $$;

CREATE OR REPLACE FUNCTION sys.fn_cdc_map_lsn_to_time(lsn bytea) RETURNS timestamp
LANGUAGE plpgsql STABLE SECURITY DEFINER AS $$
BEGIN
  RETURN (SELECT tran_end_time FROM cdc.lsn_time_mapping WHERE start_lsn = lsn);
END $$;

CREATE OR REPLACE FUNCTION sys.fn_cdc_map_time_to_lsn(relational_operator text, tracking_time timestamp) RETURNS bytea
LANGUAGE plpgsql STABLE SECURITY DEFINER AS $$
DECLARE
  comparison text := CASE lower(btrim(relational_operator))
    WHEN 'largest less than' THEN '<' WHEN 'largest less than or equal' THEN '<='
    WHEN 'smallest greater than' THEN '>' WHEN 'smallest greater than or equal' THEN '>=' END;
  lsn bytea;
BEGIN
  IF comparison IS NOT NULL THEN
    EXECUTE format('SELECT start_lsn FROM cdc.lsn_time_mapping WHERE tran_end_time %s $1
                    ORDER BY tran_end_time %2$s, start_lsn %2$s LIMIT 1',
                   comparison, CASE WHEN comparison LIKE '<%' THEN 'DESC' ELSE 'ASC' END)
    INTO lsn USING tracking_time;
  END IF;
  RETURN lsn;
END $$;

CREATE OR REPLACE FUNCTION sys.lsn_text(lsn bytea) RETURNS text LANGUAGE sql IMMUTABLE AS
$$ SELECT regexp_replace(upper(encode(lsn, 'hex')), '(.{8})(.{8})', '\1:\2:') $$;

-- Ordinal 1 is the lowest bit of the mask's last byte.
CREATE OR REPLACE FUNCTION sys.fn_cdc_is_bit_set(ordinal int, mask bytea) RETURNS int LANGUAGE sql IMMUTABLE STRICT AS $$
  SELECT CASE WHEN ordinal > 8 * length(mask) THEN 0
              ELSE (get_byte(mask, length(mask) - 1 - (ordinal - 1) / 8) >> ((ordinal - 1) % 8)) & 1 END
$$;
