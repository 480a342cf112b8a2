-- Generates cdc.fn_cdc_get_all_changes_<instance> and cdc.fn_cdc_get_net_changes_<instance>.
CREATE OR REPLACE FUNCTION sys.check_range(instance text, from_lsn bytea, to_lsn bytea, option_is_known boolean)
RETURNS void LANGUAGE plpgsql STABLE AS $$
DECLARE
  low_mark bytea := sys.fn_cdc_get_min_lsn(instance);
BEGIN
  IF low_mark = cdc_capture.lsn(0, 0) THEN
    RAISE EXCEPTION 'Msg 229: you may not read capture instance %.', instance USING ERRCODE = 'insufficient_privilege';
  ELSIF (option_is_known AND low_mark <= from_lsn AND from_lsn <= to_lsn
         AND to_lsn <= sys.fn_cdc_get_max_lsn()) IS NOT TRUE THEN
    RAISE EXCEPTION 'Msg 313: an insufficient number of arguments were supplied for the change function of %.', instance
    USING ERRCODE = 'invalid_parameter_value',
          HINT = 'The range must lie within the minimum and maximum LSN, and the row filter must be a known one.';
  END IF;
END $$;

CREATE OR REPLACE FUNCTION sys.mask_or(a bytea, b bytea) RETURNS bytea LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
  FOR i IN 0..length(a) - 1 LOOP
    a := set_byte(a, i, get_byte(a, i) | get_byte(b, i));
  END LOOP;
  RETURN a;
END $$;

CREATE OR REPLACE AGGREGATE sys.mask_union(bytea) (SFUNC = sys.mask_or, STYPE = bytea);

CREATE OR REPLACE FUNCTION sys.change_function_name(kind text, instance text) RETURNS text LANGUAGE sql IMMUTABLE AS
$$ SELECT format('cdc.%I', sys.physical_name(format('fn_cdc_get_%s_changes_%s', kind, instance))) $$;

CREATE OR REPLACE FUNCTION sys.create_change_functions(id int) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  instance record;
  names text;
  typed_names text;
  definition text := 'CREATE FUNCTION %s(bytea, bytea, text) RETURNS TABLE (%s, %s)
                      LANGUAGE sql STABLE SECURITY DEFINER AS %L';
BEGIN
  SELECT * INTO instance FROM cdc.change_tables WHERE object_id = id;
  SELECT string_agg(quote_ident(name), ', ' ORDER BY column_id),
         string_agg(format('%I %s', name, type), ', ' ORDER BY column_id)
  INTO names, typed_names
  FROM cdc_capture.source_columns WHERE source_table = id AND NOT starts_with(name, '__$');

  EXECUTE format(definition, sys.change_function_name('all', instance.capture_instance),
    '__$start_lsn bytea, __$seqval bytea, __$operation int, __$update_mask bytea', typed_names, format($body$
      SELECT sys.check_range(%L, $1, $2, lower($3) IN ('all', 'all update old'));
      SELECT __$start_lsn, __$seqval, __$operation, __$update_mask, %s FROM %s
      WHERE __$start_lsn BETWEEN $1 AND $2 AND (__$operation <> 3 OR lower($3) = 'all update old')
      ORDER BY __$start_lsn, __$command_id, __$seqval, __$operation
    $body$, instance.capture_instance, names, id::regclass));

  IF instance.supports_net_changes = 1 THEN
    EXECUTE format(definition, sys.change_function_name('net', instance.capture_instance),
      '__$start_lsn bytea, __$operation int, __$update_mask bytea', typed_names, format($body$
        SELECT sys.check_range(%L, $1, $2, lower($3) IN ('all', 'all with mask', 'all with merge'));
        SELECT __$start_lsn,
               CASE WHEN __$operation = 1 THEN 1 WHEN lower($3) = 'all with merge' THEN 5
                    WHEN __$existed THEN 4 ELSE 2 END,
               CASE WHEN lower($3) = 'all with mask' AND __$existed AND __$operation <> 1 THEN __$changed END, %s
        FROM (SELECT *, first_value(__$operation) OVER history IN (1, 3) AS __$existed,
                     lead(__$operation) OVER history IS NULL AS __$is_last,
                     sys.mask_union(__$update_mask) OVER history AS __$changed
              FROM %s WHERE __$start_lsn BETWEEN $1 AND $2
              WINDOW history AS (PARTITION BY %s ORDER BY __$start_lsn, __$command_id, __$operation)) changes
        WHERE __$is_last AND (__$existed OR __$operation <> 1)
        ORDER BY __$start_lsn, __$command_id
      $body$, instance.capture_instance, names, id::regclass,
      (SELECT string_agg(quote_ident(column_name), ', ') FROM cdc.index_columns WHERE object_id = id)));
  END IF;
END $$;

CREATE OR REPLACE FUNCTION sys.drop_change_functions(id int) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  instance record;
BEGIN
  SELECT * INTO instance FROM cdc.change_tables WHERE object_id = id;
  EXECUTE 'DROP FUNCTION ' || sys.change_function_name('all', instance.capture_instance);
  IF instance.supports_net_changes = 1 THEN
    EXECUTE 'DROP FUNCTION ' || sys.change_function_name('net', instance.capture_instance);
  END IF;
END $$;
