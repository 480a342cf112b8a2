SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA dim;
CREATE SCHEMA fact;
CREATE SCHEMA tidemark;
CREATE SCHEMA util;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE fact.daily (
    saledate date,
    products_of integer,
    revenue numeric(38,4),
    revenue_count bigint,
    sourcerows bigint,
    source character varying(40) NOT NULL,
    auditid bigint NOT NULL
);
CREATE TABLE fact.daily_totals (
    saledate date,
    products_of integer,
    revenue numeric,
    revenue_count numeric,
    sourcerows numeric,
    source character varying(40) NOT NULL
);
CREATE TABLE tidemark.fact (
    factid integer NOT NULL,
    pipeline character varying(300) NOT NULL,
    tableschema character varying(300) NOT NULL,
    tablename character varying(300) NOT NULL,
    definition text NOT NULL,
    state character varying(20) NOT NULL,
    loadedtime timestamp with time zone,
    loadedauditid bigint,
    settings text,
    closing text,
    setasiderows bigint,
    source character varying(300),
    viewshape text,
    reachedtime timestamp with time zone,
    reachedlsn character varying(22),
    awaitsrebuild integer,
    closes integer,
    lastversionid bigint
);
CREATE VIEW fact.daily_current AS
 SELECT g.saledate,
    g.revenue,
    g.products,
    g.source
   FROM ( SELECT a.saledate,
            a.revenue,
            a.products,
            a.source
           FROM ( SELECT t.k0 AS saledate,
                    (
                        CASE
                            WHEN ((sum(t.m1) <> (0)::numeric) OR (sum(t.m0) <> (0)::numeric)) THEN sum(t.m0)
                            ELSE NULL::numeric
                        END)::numeric(38,4) AS revenue,
                    count(DISTINCT t.k1) AS products,
                    t.src AS source
                   FROM ( SELECT f.saledate AS k0,
                            f.products_of AS k1,
                            f.source AS src,
                            f.revenue AS m0,
                            f.revenue_count AS m1,
                            f.sourcerows AS m2
                           FROM fact.daily_totals f) t
                  GROUP BY t.k0, t.src) a
          WHERE (( SELECT (
                        CASE
                            WHEN (NOT (EXISTS ( SELECT 1
                               FROM tidemark.fact x
                              WHERE ((lower((x.tableschema)::text) = lower('fact'::text)) AND (lower((x.tablename)::text) = lower('Daily'::text)) AND (x.loadedtime IS NOT NULL))))) THEN 'fact.Daily has not been loaded yet.'::text
                            ELSE NULL::text
                        END)::integer AS int4) IS NULL)) g
  WHERE (( SELECT (
                CASE
                    WHEN (row_security_active(('fact.daily'::regclass)::oid) OR row_security_active(('fact.daily_totals'::regclass)::oid)) THEN 'fact.daily has row-level security that this view would bypass. Run `tidemark init`, and then `tidemark check`.'::text
                    ELSE NULL::text
                END)::integer AS int4) IS NULL);
COMMENT ON VIEW fact.daily_current IS 'Tidemark: The present result of a query over sales.Lines, sales.Orders.';
COMMENT ON COLUMN fact.daily_current.saledate IS 'Tidemark: CAST(o.OrderDate AS date)';
COMMENT ON COLUMN fact.daily_current.revenue IS 'Tidemark: SUM(l.Revenue)';
COMMENT ON COLUMN fact.daily_current.products IS 'Tidemark: COUNT(DISTINCT l.ProductID)';
COMMENT ON COLUMN fact.daily_current.source IS 'Tidemark: The source that this row comes from.';
CREATE FUNCTION fact.daily_asof(timestamp with time zone) RETURNS SETOF fact.daily_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT CAST(k0 AS date) AS "saledate", CAST(CAST(CASE WHEN SUM(m1) <> 0 OR SUM(m0) <> 0 THEN SUM(m0) END AS decimal(38,4)) AS decimal(38,4)) AS "revenue", CAST(CAST(COUNT(DISTINCT k1) AS bigint) AS bigint) AS "products", src AS "source" FROM (SELECT k0, k1, src, SUM(m0) AS m0, SUM(m1) AS m1, SUM(m2) AS m2 FROM (SELECT "saledate" AS k0, "products_of" AS k1, "source" AS src, COALESCE(("revenue"), (0)) AS m0, COALESCE(CAST("revenue_count" AS decimal), CAST(0 AS decimal)) AS m1, COALESCE(CAST("sourcerows" AS decimal), CAST(0 AS decimal)) AS m2 FROM "fact"."daily" f WHERE EXISTS (SELECT 1 FROM (SELECT DISTINCT x.Source, COALESCE((SELECT COALESCE(p.CompactedFrom, p.AuditID) FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.CommitTime >= $1 AND (p.CommitTime > $1 OR (p.AfterItsTime = 1 AND p.AuditID > COALESCE((SELECT MAX(b.ToAuditID) FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < $1), x.LoadedAuditID))) ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 9223372036854775807) AS Bound FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'Daily')) b WHERE b.Source = f."source" AND f."auditid" < b.Bound)) s GROUP BY k0, k1, src HAVING SUM(m0) <> 0 OR SUM(m1) <> 0 OR SUM(m2) <> 0) t GROUP BY k0, src) a
WHERE (SELECT tidemark.Refuse((CASE WHEN $1 IS NULL THEN E'fact.Daily has no totals as of NULL.'
    WHEN NOT EXISTS (SELECT 1 FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'Daily') AND x.LoadedTime <= $1) THEN E'fact.Daily has no history before its first load.'
    ELSE (SELECT MIN(CONCAT(r.Reason, ' The source is ', r.Source, '.')) FROM (SELECT x.Source, CASE WHEN x.LoadedTime <= $1 THEN COALESCE((SELECT MIN(CONCAT(E'fact.Daily has no totals between ', b.FromTime, ', when the pipeline file left it out or changed it, and its next load', CASE WHEN b.ToTime IS NOT NULL THEN CONCAT(', ', b.ToTime) END, '.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < $1 AND (b.ToTime IS NULL OR $1 < b.ToTime)), CASE WHEN $1 > x.ReachedTime THEN CONCAT(E'fact.Daily has not reached that time. The latest with totals is ', x.ReachedTime, '. Use that time or an earlier one, or _Current.') END, (SELECT CONCAT(E'fact.Daily has no totals between ', p.FromTime, ' and ', p.CommitTime, CASE WHEN p.Kind = 'resync' THEN ': a resync corrected that span'
  WHEN p.CompactedFrom IS NULL THEN ': that span was published in one step' ELSE ': compaction has merged that span' END,
  ', as audit id ', p.AuditID, '. Use one of those times', CASE WHEN p.Kind = 'resync' THEN '.' ELSE ', or the source''s midnight.' END)
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.AuditID = (SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.CommitTime >= $1 AND (p.CommitTime > $1 OR (p.AfterItsTime = 1 AND p.AuditID > COALESCE((SELECT MAX(b.ToAuditID) FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < $1), x.LoadedAuditID))) ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY)
  AND (p.UnknownFrom <= $1 OR (p.Kind = 'resync' AND p.FromTime < $1 AND EXISTS (SELECT 1 FROM "fact"."daily" f WHERE f."auditid" = p.AuditID)))))
      WHEN EXISTS (SELECT 1 FROM "fact"."daily" f WHERE f."source" = x.Source AND f."auditid" < COALESCE((SELECT COALESCE(p.CompactedFrom, p.AuditID) FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.CommitTime >= $1 AND (p.CommitTime > $1 OR (p.AfterItsTime = 1 AND p.AuditID > COALESCE((SELECT MAX(b.ToAuditID) FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < $1), x.LoadedAuditID))) ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 9223372036854775807)) THEN E'fact.Daily has no history before its last load.' END AS Reason FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'Daily')) r WHERE r.Reason IS NOT NULL) END))) IS NULL$_$;
CREATE FUNCTION fact.daily_asofaudit(bigint) RETURNS SETOF fact.daily_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT CAST(k0 AS date) AS "saledate", CAST(CAST(CASE WHEN SUM(m1) <> 0 OR SUM(m0) <> 0 THEN SUM(m0) END AS decimal(38,4)) AS decimal(38,4)) AS "revenue", CAST(CAST(COUNT(DISTINCT k1) AS bigint) AS bigint) AS "products", src AS "source" FROM (SELECT k0, k1, src, SUM(m0) AS m0, SUM(m1) AS m1, SUM(m2) AS m2 FROM (SELECT "saledate" AS k0, "products_of" AS k1, "source" AS src, COALESCE(("revenue"), (0)) AS m0, COALESCE(CAST("revenue_count" AS decimal), CAST(0 AS decimal)) AS m1, COALESCE(CAST("sourcerows" AS decimal), CAST(0 AS decimal)) AS m2 FROM "fact"."daily" f WHERE EXISTS (SELECT 1 FROM (SELECT DISTINCT x.Source, COALESCE((SELECT COALESCE(p.CompactedFrom, p.AuditID) FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.Turn > (SELECT MAX(t.Turn) FROM tidemark.Publish t JOIN tidemark.Source s ON s.Feed = t.Pipeline WHERE s.Pipeline = E'sales' AND t.AuditID = $1) ORDER BY p.Turn OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 9223372036854775807) AS Bound FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'Daily')) b WHERE b.Source = f."source" AND f."auditid" < b.Bound)) s GROUP BY k0, k1, src HAVING SUM(m0) <> 0 OR SUM(m1) <> 0 OR SUM(m2) <> 0) t GROUP BY k0, src) a
WHERE (SELECT tidemark.Refuse((CASE WHEN $1 IS NULL THEN E'fact.Daily has no totals as of NULL.' WHEN (SELECT MAX(t.Turn) FROM tidemark.Publish t JOIN tidemark.Source s ON s.Feed = t.Pipeline WHERE s.Pipeline = E'sales' AND t.AuditID = $1) IS NULL THEN CONCAT(E'fact.Daily has no totals as of audit id ', $1, ', which is no publish of its pipeline, or one that compaction has removed.')
    WHEN NOT EXISTS (SELECT 1 FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'Daily') AND x.LoadedAuditID <= COALESCE((SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.Turn <= (SELECT MAX(t.Turn) FROM tidemark.Publish t JOIN tidemark.Source s ON s.Feed = t.Pipeline WHERE s.Pipeline = E'sales' AND t.AuditID = $1) ORDER BY p.Turn DESC OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 0)) THEN E'fact.Daily has no history before its first load.'
    ELSE (SELECT MIN(CONCAT(r.Reason, ' The source is ', r.Source, '.')) FROM (SELECT x.Source, CASE WHEN x.LoadedAuditID <= COALESCE((SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.Turn <= (SELECT MAX(t.Turn) FROM tidemark.Publish t JOIN tidemark.Source s ON s.Feed = t.Pipeline WHERE s.Pipeline = E'sales' AND t.AuditID = $1) ORDER BY p.Turn DESC OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 0) THEN COALESCE((SELECT MIN(CONCAT(E'fact.Daily has no totals between ', b.FromAuditID, ', when the pipeline file left it out or changed it, and its next load', CASE WHEN b.ToAuditID IS NOT NULL THEN CONCAT(', ', b.ToAuditID) END, '.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromAuditID < COALESCE((SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.Turn <= (SELECT MAX(t.Turn) FROM tidemark.Publish t JOIN tidemark.Source s ON s.Feed = t.Pipeline WHERE s.Pipeline = E'sales' AND t.AuditID = $1) ORDER BY p.Turn DESC OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 0) AND (b.ToAuditID IS NULL OR COALESCE((SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.Turn <= (SELECT MAX(t.Turn) FROM tidemark.Publish t JOIN tidemark.Source s ON s.Feed = t.Pipeline WHERE s.Pipeline = E'sales' AND t.AuditID = $1) ORDER BY p.Turn DESC OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 0) < b.ToAuditID)), (SELECT CASE WHEN p.CompactedFromTurn <= (SELECT MAX(t.Turn) FROM tidemark.Publish t JOIN tidemark.Source s ON s.Feed = t.Pipeline WHERE s.Pipeline = E'sales' AND t.AuditID = $1) THEN CONCAT(E'fact.Daily has no totals as of audit id ', $1, ', since compaction has merged the publishes around it. Use _AsOf.') END FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.Turn > (SELECT MAX(t.Turn) FROM tidemark.Publish t JOIN tidemark.Source s ON s.Feed = t.Pipeline WHERE s.Pipeline = E'sales' AND t.AuditID = $1) ORDER BY p.Turn OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY))
      WHEN EXISTS (SELECT 1 FROM "fact"."daily" f WHERE f."source" = x.Source AND f."auditid" < COALESCE((SELECT COALESCE(p.CompactedFrom, p.AuditID) FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.Turn > (SELECT MAX(t.Turn) FROM tidemark.Publish t JOIN tidemark.Source s ON s.Feed = t.Pipeline WHERE s.Pipeline = E'sales' AND t.AuditID = $1) ORDER BY p.Turn OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 9223372036854775807)) THEN E'fact.Daily has no history before its last load.' END AS Reason FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'Daily')) r WHERE r.Reason IS NOT NULL) END))) IS NULL$_$;
CREATE TABLE fact.orderlines (
    productid integer,
    salespersonid integer,
    saledate date,
    quantity bigint,
    revenue numeric(38,4),
    source character varying(40) NOT NULL,
    auditid bigint NOT NULL
);
CREATE VIEW fact.orderlines_current AS
 SELECT g.productid,
    g.salespersonid,
    g.saledate,
    g.quantity,
    g.revenue,
    g.source
   FROM ( SELECT a.productid,
            a.salespersonid,
            a.saledate,
            a.quantity,
            a.revenue,
            a.source
           FROM ( SELECT t.k0 AS productid,
                    t.k1 AS salespersonid,
                    t.k2 AS saledate,
                    t.m0 AS quantity,
                    t.m1 AS revenue,
                    t.src AS source
                   FROM ( SELECT s.k0,
                            s.k1,
                            s.k2,
                            s.src,
                            sum(s.m0) AS m0,
                            sum(s.m1) AS m1
                           FROM ( SELECT f.productid AS k0,
                                    f.salespersonid AS k1,
                                    f.saledate AS k2,
                                    f.source AS src,
                                    COALESCE((f.quantity)::numeric, (0)::numeric) AS m0,
                                    COALESCE(f.revenue, (0)::numeric) AS m1
                                   FROM fact.orderlines f
                                  WHERE (1 = 1)) s
                          GROUP BY s.k0, s.k1, s.k2, s.src
                         HAVING ((sum(s.m0) <> (0)::numeric) OR (sum(s.m1) <> (0)::numeric))) t) a
          WHERE (( SELECT (
                        CASE
                            WHEN (NOT (EXISTS ( SELECT 1
                               FROM tidemark.fact x
                              WHERE ((lower((x.tableschema)::text) = lower('fact'::text)) AND (lower((x.tablename)::text) = lower('OrderLines'::text)) AND (x.loadedtime IS NOT NULL))))) THEN 'fact.OrderLines has not been loaded yet.'::text
                            ELSE NULL::text
                        END)::integer AS int4) IS NULL)) g
  WHERE (( SELECT (
                CASE
                    WHEN row_security_active(('fact.orderlines'::regclass)::oid) THEN 'fact.orderlines has row-level security that this view would bypass. Run `tidemark init`, and then `tidemark check`.'::text
                    ELSE NULL::text
                END)::integer AS int4) IS NULL);
COMMENT ON VIEW fact.orderlines_current IS 'Tidemark: The present result of a query over sales.Lines, sales.Orders.';
COMMENT ON COLUMN fact.orderlines_current.productid IS 'Tidemark: t1.ProductID';
COMMENT ON COLUMN fact.orderlines_current.salespersonid IS 'Tidemark: t2.SalesPersonID';
COMMENT ON COLUMN fact.orderlines_current.saledate IS 'Tidemark: CAST(t2.OrderDate AS date)';
COMMENT ON COLUMN fact.orderlines_current.quantity IS 'Tidemark: COALESCE(SUM(t1.Quantity), 0)';
COMMENT ON COLUMN fact.orderlines_current.revenue IS 'Tidemark: COALESCE(SUM(t1.Revenue), 0)';
COMMENT ON COLUMN fact.orderlines_current.source IS 'Tidemark: The source that this row comes from.';
CREATE FUNCTION fact.orderlines_asof(timestamp with time zone) RETURNS SETOF fact.orderlines_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT k0 AS "productid", k1 AS "salespersonid", k2 AS "saledate", m0 AS "quantity", m1 AS "revenue", src AS "source" FROM (SELECT k0, k1, k2, src, SUM(m0) AS m0, SUM(m1) AS m1 FROM (SELECT "productid" AS k0, "salespersonid" AS k1, "saledate" AS k2, "source" AS src, COALESCE(CAST("quantity" AS decimal), CAST(0 AS decimal)) AS m0, COALESCE(("revenue"), (0)) AS m1 FROM "fact"."orderlines" f WHERE EXISTS (SELECT 1 FROM (SELECT DISTINCT x.Source, COALESCE((SELECT COALESCE(p.CompactedFrom, p.AuditID) FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.CommitTime >= $1 AND (p.CommitTime > $1 OR (p.AfterItsTime = 1 AND p.AuditID > COALESCE((SELECT MAX(b.ToAuditID) FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < $1), x.LoadedAuditID))) ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 9223372036854775807) AS Bound FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'OrderLines')) b WHERE b.Source = f."source" AND f."auditid" < b.Bound)) s GROUP BY k0, k1, k2, src HAVING SUM(m0) <> 0 OR SUM(m1) <> 0) t) a
WHERE (SELECT tidemark.Refuse((CASE WHEN $1 IS NULL THEN E'fact.OrderLines has no totals as of NULL.'
    WHEN NOT EXISTS (SELECT 1 FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'OrderLines') AND x.LoadedTime <= $1) THEN E'fact.OrderLines has no history before its first load.'
    ELSE (SELECT MIN(CONCAT(r.Reason, ' The source is ', r.Source, '.')) FROM (SELECT x.Source, CASE WHEN x.LoadedTime <= $1 THEN COALESCE((SELECT MIN(CONCAT(E'fact.OrderLines has no totals between ', b.FromTime, ', when the pipeline file left it out or changed it, and its next load', CASE WHEN b.ToTime IS NOT NULL THEN CONCAT(', ', b.ToTime) END, '.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < $1 AND (b.ToTime IS NULL OR $1 < b.ToTime)), CASE WHEN $1 > x.ReachedTime THEN CONCAT(E'fact.OrderLines has not reached that time. The latest with totals is ', x.ReachedTime, '. Use that time or an earlier one, or _Current.') END, (SELECT CONCAT(E'fact.OrderLines has no totals between ', p.FromTime, ' and ', p.CommitTime, CASE WHEN p.Kind = 'resync' THEN ': a resync corrected that span'
  WHEN p.CompactedFrom IS NULL THEN ': that span was published in one step' ELSE ': compaction has merged that span' END,
  ', as audit id ', p.AuditID, '. Use one of those times', CASE WHEN p.Kind = 'resync' THEN '.' ELSE ', or the source''s midnight.' END)
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.AuditID = (SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.CommitTime >= $1 AND (p.CommitTime > $1 OR (p.AfterItsTime = 1 AND p.AuditID > COALESCE((SELECT MAX(b.ToAuditID) FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < $1), x.LoadedAuditID))) ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY)
  AND (p.UnknownFrom <= $1 OR (p.Kind = 'resync' AND p.FromTime < $1 AND EXISTS (SELECT 1 FROM "fact"."orderlines" f WHERE f."auditid" = p.AuditID)))))
      WHEN EXISTS (SELECT 1 FROM "fact"."orderlines" f WHERE f."source" = x.Source AND f."auditid" < COALESCE((SELECT COALESCE(p.CompactedFrom, p.AuditID) FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.CommitTime >= $1 AND (p.CommitTime > $1 OR (p.AfterItsTime = 1 AND p.AuditID > COALESCE((SELECT MAX(b.ToAuditID) FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < $1), x.LoadedAuditID))) ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 9223372036854775807)) THEN E'fact.OrderLines has no history before its last load.' END AS Reason FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'OrderLines')) r WHERE r.Reason IS NOT NULL) END))) IS NULL$_$;
CREATE FUNCTION fact.orderlines_asofaudit(bigint) RETURNS SETOF fact.orderlines_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT k0 AS "productid", k1 AS "salespersonid", k2 AS "saledate", m0 AS "quantity", m1 AS "revenue", src AS "source" FROM (SELECT k0, k1, k2, src, SUM(m0) AS m0, SUM(m1) AS m1 FROM (SELECT "productid" AS k0, "salespersonid" AS k1, "saledate" AS k2, "source" AS src, COALESCE(CAST("quantity" AS decimal), CAST(0 AS decimal)) AS m0, COALESCE(("revenue"), (0)) AS m1 FROM "fact"."orderlines" f WHERE EXISTS (SELECT 1 FROM (SELECT DISTINCT x.Source, COALESCE((SELECT COALESCE(p.CompactedFrom, p.AuditID) FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.Turn > (SELECT MAX(t.Turn) FROM tidemark.Publish t JOIN tidemark.Source s ON s.Feed = t.Pipeline WHERE s.Pipeline = E'sales' AND t.AuditID = $1) ORDER BY p.Turn OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 9223372036854775807) AS Bound FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'OrderLines')) b WHERE b.Source = f."source" AND f."auditid" < b.Bound)) s GROUP BY k0, k1, k2, src HAVING SUM(m0) <> 0 OR SUM(m1) <> 0) t) a
WHERE (SELECT tidemark.Refuse((CASE WHEN $1 IS NULL THEN E'fact.OrderLines has no totals as of NULL.' WHEN (SELECT MAX(t.Turn) FROM tidemark.Publish t JOIN tidemark.Source s ON s.Feed = t.Pipeline WHERE s.Pipeline = E'sales' AND t.AuditID = $1) IS NULL THEN CONCAT(E'fact.OrderLines has no totals as of audit id ', $1, ', which is no publish of its pipeline, or one that compaction has removed.')
    WHEN NOT EXISTS (SELECT 1 FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'OrderLines') AND x.LoadedAuditID <= COALESCE((SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.Turn <= (SELECT MAX(t.Turn) FROM tidemark.Publish t JOIN tidemark.Source s ON s.Feed = t.Pipeline WHERE s.Pipeline = E'sales' AND t.AuditID = $1) ORDER BY p.Turn DESC OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 0)) THEN E'fact.OrderLines has no history before its first load.'
    ELSE (SELECT MIN(CONCAT(r.Reason, ' The source is ', r.Source, '.')) FROM (SELECT x.Source, CASE WHEN x.LoadedAuditID <= COALESCE((SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.Turn <= (SELECT MAX(t.Turn) FROM tidemark.Publish t JOIN tidemark.Source s ON s.Feed = t.Pipeline WHERE s.Pipeline = E'sales' AND t.AuditID = $1) ORDER BY p.Turn DESC OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 0) THEN COALESCE((SELECT MIN(CONCAT(E'fact.OrderLines has no totals between ', b.FromAuditID, ', when the pipeline file left it out or changed it, and its next load', CASE WHEN b.ToAuditID IS NOT NULL THEN CONCAT(', ', b.ToAuditID) END, '.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromAuditID < COALESCE((SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.Turn <= (SELECT MAX(t.Turn) FROM tidemark.Publish t JOIN tidemark.Source s ON s.Feed = t.Pipeline WHERE s.Pipeline = E'sales' AND t.AuditID = $1) ORDER BY p.Turn DESC OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 0) AND (b.ToAuditID IS NULL OR COALESCE((SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.Turn <= (SELECT MAX(t.Turn) FROM tidemark.Publish t JOIN tidemark.Source s ON s.Feed = t.Pipeline WHERE s.Pipeline = E'sales' AND t.AuditID = $1) ORDER BY p.Turn DESC OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 0) < b.ToAuditID)), (SELECT CASE WHEN p.CompactedFromTurn <= (SELECT MAX(t.Turn) FROM tidemark.Publish t JOIN tidemark.Source s ON s.Feed = t.Pipeline WHERE s.Pipeline = E'sales' AND t.AuditID = $1) THEN CONCAT(E'fact.OrderLines has no totals as of audit id ', $1, ', since compaction has merged the publishes around it. Use _AsOf.') END FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.Turn > (SELECT MAX(t.Turn) FROM tidemark.Publish t JOIN tidemark.Source s ON s.Feed = t.Pipeline WHERE s.Pipeline = E'sales' AND t.AuditID = $1) ORDER BY p.Turn OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY))
      WHEN EXISTS (SELECT 1 FROM "fact"."orderlines" f WHERE f."source" = x.Source AND f."auditid" < COALESCE((SELECT COALESCE(p.CompactedFrom, p.AuditID) FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.Turn > (SELECT MAX(t.Turn) FROM tidemark.Publish t JOIN tidemark.Source s ON s.Feed = t.Pipeline WHERE s.Pipeline = E'sales' AND t.AuditID = $1) ORDER BY p.Turn OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 9223372036854775807)) THEN E'fact.OrderLines has no history before its last load.' END AS Reason FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'OrderLines')) r WHERE r.Reason IS NOT NULL) END))) IS NULL$_$;
CREATE FUNCTION tidemark.refuse(message text) RETURNS integer
    LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE
    AS $$BEGIN
  RAISE EXCEPTION '%', message USING ERRCODE = 'invalid_parameter_value';
END $$;
CREATE TABLE dim.audit (
    auditid bigint NOT NULL,
    createdate timestamp with time zone NOT NULL,
    numrecords bigint NOT NULL
);
ALTER TABLE dim.audit ALTER COLUMN auditid ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME dim.audit_auditid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE fact.daily_afterclose (
    saledate date,
    products_of integer,
    revenue numeric(38,4),
    revenue_count numeric(38,0),
    sourcerows numeric(38,0),
    source character varying(40) NOT NULL,
    tidemark_late integer,
    auditid bigint NOT NULL
);
CREATE TABLE tidemark.archivedtable (
    archivedid bigint NOT NULL,
    pipeline character varying(300) NOT NULL,
    sourceschema character varying(300) NOT NULL,
    sourcetable character varying(300) NOT NULL,
    leftatlsn character varying(22),
    leftattime timestamp with time zone
);
ALTER TABLE tidemark.archivedtable ALTER COLUMN archivedid ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME tidemark.archivedtable_archivedid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE tidemark.capture (
    pipeline character varying(300) NOT NULL,
    sourceschema character varying(300) NOT NULL,
    sourcetable character varying(300) NOT NULL,
    sourceobjectid integer NOT NULL,
    captureinstance character varying(300) NOT NULL,
    objectid integer NOT NULL,
    createdate character varying(40) NOT NULL
);
CREATE TABLE tidemark.changearchive (
    pipeline character varying(300) NOT NULL,
    timeline integer NOT NULL,
    lsn character varying(22) NOT NULL,
    sourcetable character varying(300) NOT NULL,
    ordinal bigint NOT NULL,
    committime timestamp with time zone NOT NULL,
    operation character varying(10) NOT NULL,
    rowkey text,
    beforejson text,
    afterjson text,
    changedcolumns text,
    loginname text,
    appuser text,
    reason text,
    lostuntillsn character varying(22)
);
CREATE TABLE tidemark.factabsence (
    absenceid bigint NOT NULL,
    factid integer NOT NULL,
    fromtime timestamp with time zone NOT NULL,
    fromauditid bigint NOT NULL,
    totime timestamp with time zone,
    toauditid bigint
);
ALTER TABLE tidemark.factabsence ALTER COLUMN absenceid ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME tidemark.factabsence_absenceid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE tidemark.factversion (
    factid integer NOT NULL,
    version integer NOT NULL,
    definition text NOT NULL,
    columnnames text NOT NULL,
    replacedauditid bigint,
    emptiedauditid bigint
);
CREATE TABLE tidemark.failure (
    failureid bigint NOT NULL,
    pipeline character varying(300) NOT NULL,
    code character varying(40) NOT NULL,
    message text NOT NULL,
    failedat timestamp with time zone NOT NULL
);
ALTER TABLE tidemark.failure ALTER COLUMN failureid ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME tidemark.failure_failureid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE tidemark.pipeline (
    name character varying(300) NOT NULL,
    hwmtable text NOT NULL,
    run bigint DEFAULT 0 NOT NULL,
    lastrun bigint DEFAULT 0 NOT NULL,
    lastincrement bigint DEFAULT 0 NOT NULL,
    marklsn character varying(22),
    markcommit character varying(80),
    marktime timestamp with time zone,
    markutcoffset integer,
    publishes bigint DEFAULT 0 NOT NULL,
    lastauditid bigint DEFAULT 0 NOT NULL,
    publishedat timestamp with time zone
);
CREATE TABLE tidemark.source (
    feed character varying(300) NOT NULL,
    pipeline character varying(300) NOT NULL,
    name character varying(300) NOT NULL,
    address text NOT NULL,
    removed integer DEFAULT 0 NOT NULL,
    loadingrun bigint DEFAULT 0 NOT NULL
);
CREATE TABLE tidemark.upkeep (
    pipeline character varying(300) NOT NULL,
    compactedthrough bigint DEFAULT 0 NOT NULL,
    movingauditid bigint,
    verifiedat timestamp with time zone,
    driftkeys bigint,
    driftedfacts text,
    error text
);
CREATE TABLE tidemark.writer (
    pipeline character varying(300) NOT NULL,
    writerid character varying(36) NOT NULL,
    run bigint NOT NULL,
    description text NOT NULL,
    state character varying(20) NOT NULL,
    since timestamp with time zone NOT NULL,
    heartbeat timestamp with time zone NOT NULL,
    timeoutseconds bigint DEFAULT 20 NOT NULL,
    verdict character varying(20) DEFAULT 'unknown'::character varying NOT NULL,
    reason text,
    currentasof timestamp with time zone,
    stuckseconds bigint DEFAULT 0 NOT NULL,
    step text,
    rowsdone bigint,
    rowstotal bigint,
    secondsleft bigint,
    retries bigint DEFAULT 0 NOT NULL,
    lastfault text,
    lastfaultat timestamp with time zone
);
CREATE VIEW tidemark.freshness AS
 SELECT COALESCE(s.pipeline, p.name) AS pipeline,
        CASE
            WHEN (((w.state)::text = 'ACTIVE'::text) AND ((EXTRACT(epoch FROM (clock_timestamp() - w.heartbeat)))::integer < w.timeoutseconds)) THEN
            CASE
                WHEN ((f.waiting > 0) AND ((w.verdict)::text = ANY ((ARRAY['current'::character varying, 'source idle'::character varying])::text[]))) THEN 'catching up'::character varying
                ELSE w.verdict
            END
            WHEN (s.removed = 1) THEN 'removed'::character varying
            ELSE 'job down'::character varying
        END AS verdict,
        CASE
            WHEN (f.reached < w.currentasof) THEN f.reached
            ELSE w.currentasof
        END AS currentasof,
        CASE
            WHEN (s.removed = 1) THEN NULL::integer
            ELSE (EXTRACT(epoch FROM (clock_timestamp() -
            CASE
                WHEN (f.reached < w.currentasof) THEN f.reached
                ELSE w.currentasof
            END)))::integer
        END AS lagseconds,
    p.marklsn,
    p.marktime,
    p.publishedat,
    w.heartbeat,
    u.verifiedat,
    u.driftkeys,
    s.name AS source,
        CASE
            WHEN (s.removed = 1) THEN (0)::bigint
            ELSE COALESCE(f.waiting, (0)::bigint)
        END AS factsstandingstill
   FROM ((((tidemark.pipeline p
     LEFT JOIN tidemark.source s ON (((s.feed)::text = (p.name)::text)))
     LEFT JOIN tidemark.writer w ON ((((w.pipeline)::text = (p.name)::text) AND ((w.state)::text <> 'DISPLACED'::text))))
     LEFT JOIN ( SELECT fact.pipeline,
            count(*) AS waiting,
            min(fact.reachedtime) AS reached
           FROM tidemark.fact
          WHERE (fact.awaitsrebuild = 1)
          GROUP BY fact.pipeline) f ON (((f.pipeline)::text = (p.name)::text)))
     LEFT JOIN tidemark.upkeep u ON ((((u.pipeline)::text = (p.name)::text) AND (p.marklsn IS NOT NULL))));
CREATE TABLE tidemark.hidden_1 (
    k0 bigint,
    k1 bigint,
    keyhash bigint,
    m0 bigint,
    m1 bigint,
    m2 numeric(38,4),
    version bigint NOT NULL
);
CREATE TABLE tidemark.hidden_2 (
    k0 bigint,
    k1 bigint,
    k2 date,
    keyhash bigint,
    m0 bigint,
    version bigint NOT NULL
);
CREATE TABLE tidemark.hidden_3 (
    k0 bigint,
    k1 bigint,
    keyhash bigint,
    m0 bigint,
    m1 bigint,
    m2 numeric(38,4),
    version bigint NOT NULL
);
CREATE TABLE tidemark.hidden_4 (
    k0 bigint,
    k1 bigint,
    k2 date,
    keyhash bigint,
    m0 bigint,
    version bigint NOT NULL
);
CREATE TABLE tidemark.hidden_5 (
    k0 bigint,
    k1 bigint,
    keyhash bigint,
    m0 bigint,
    m1 numeric(38,4),
    m2 bigint,
    version bigint NOT NULL
);
CREATE TABLE tidemark.hidden_6 (
    k0 bigint,
    k1 date,
    keyhash bigint,
    m0 bigint,
    version bigint NOT NULL
);
CREATE TABLE tidemark.hidden_7 (
    k0 bigint,
    k1 bigint,
    keyhash bigint,
    m0 bigint,
    m1 numeric(38,4),
    m2 bigint,
    version bigint NOT NULL
);
CREATE TABLE tidemark.hidden_8 (
    k0 bigint,
    k1 date,
    keyhash bigint,
    m0 bigint,
    version bigint NOT NULL
);
CREATE TABLE tidemark.input (
    inputid integer NOT NULL,
    pipeline character varying(300) NOT NULL,
    factid integer,
    layout text NOT NULL,
    tableid integer,
    layertable integer
);
CREATE TABLE tidemark.publish (
    pipeline character varying(300) NOT NULL,
    auditid bigint NOT NULL,
    kind character varying(20) NOT NULL,
    reason text,
    fromlsn character varying(22),
    fromtime timestamp with time zone,
    tolsn character varying(22) NOT NULL,
    committime timestamp with time zone NOT NULL,
    publishedat timestamp with time zone NOT NULL,
    utcoffset integer,
    compactedfrom bigint,
    turn bigint,
    compactedfromturn bigint,
    unknownfrom timestamp with time zone,
    afteritstime integer
);
CREATE TABLE tidemark.resync (
    requestid bigint NOT NULL,
    pipeline character varying(300) NOT NULL,
    reason text,
    dbsnapshot character varying(300),
    requestedat timestamp with time zone NOT NULL,
    doneat timestamp with time zone,
    auditid bigint,
    numrecords bigint,
    error text,
    progress text,
    factid integer
);
ALTER TABLE tidemark.resync ALTER COLUMN requestid ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME tidemark.resync_requestid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE tidemark.schemaversion (
    version integer NOT NULL
);
CREATE TABLE tidemark.stage_1 (
    run bigint NOT NULL,
    increment bigint NOT NULL,
    batch bigint NOT NULL,
    batchrows integer NOT NULL,
    k0 bigint[],
    k1 bigint[],
    keyhash bigint[],
    m0 bigint[],
    m1 bigint[],
    m2 numeric[]
);
ALTER TABLE ONLY tidemark.stage_1 ALTER COLUMN k0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_1 ALTER COLUMN k1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_1 ALTER COLUMN keyhash SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_1 ALTER COLUMN m0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_1 ALTER COLUMN m1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_1 ALTER COLUMN m2 SET STORAGE EXTERNAL;
CREATE TABLE tidemark.stage_2 (
    run bigint NOT NULL,
    increment bigint NOT NULL,
    batch bigint NOT NULL,
    batchrows integer NOT NULL,
    k0 bigint[],
    k1 bigint[],
    k2 date[],
    keyhash bigint[],
    m0 bigint[]
);
ALTER TABLE ONLY tidemark.stage_2 ALTER COLUMN k0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_2 ALTER COLUMN k1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_2 ALTER COLUMN k2 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_2 ALTER COLUMN keyhash SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_2 ALTER COLUMN m0 SET STORAGE EXTERNAL;
CREATE TABLE tidemark.stage_3 (
    run bigint NOT NULL,
    increment bigint NOT NULL,
    batch bigint NOT NULL,
    batchrows integer NOT NULL,
    k0 bigint[],
    k1 bigint[],
    keyhash bigint[],
    m0 bigint[],
    m1 bigint[],
    m2 numeric[]
);
ALTER TABLE ONLY tidemark.stage_3 ALTER COLUMN k0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_3 ALTER COLUMN k1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_3 ALTER COLUMN keyhash SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_3 ALTER COLUMN m0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_3 ALTER COLUMN m1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_3 ALTER COLUMN m2 SET STORAGE EXTERNAL;
CREATE TABLE tidemark.stage_4 (
    run bigint NOT NULL,
    increment bigint NOT NULL,
    batch bigint NOT NULL,
    batchrows integer NOT NULL,
    k0 bigint[],
    k1 bigint[],
    k2 date[],
    keyhash bigint[],
    m0 bigint[]
);
ALTER TABLE ONLY tidemark.stage_4 ALTER COLUMN k0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_4 ALTER COLUMN k1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_4 ALTER COLUMN k2 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_4 ALTER COLUMN keyhash SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_4 ALTER COLUMN m0 SET STORAGE EXTERNAL;
CREATE TABLE tidemark.stage_5 (
    run bigint NOT NULL,
    increment bigint NOT NULL,
    batch bigint NOT NULL,
    batchrows integer NOT NULL,
    k0 bigint[],
    k1 bigint[],
    keyhash bigint[],
    m0 bigint[],
    m1 numeric[],
    m2 bigint[]
);
ALTER TABLE ONLY tidemark.stage_5 ALTER COLUMN k0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_5 ALTER COLUMN k1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_5 ALTER COLUMN keyhash SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_5 ALTER COLUMN m0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_5 ALTER COLUMN m1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_5 ALTER COLUMN m2 SET STORAGE EXTERNAL;
CREATE TABLE tidemark.stage_6 (
    run bigint NOT NULL,
    increment bigint NOT NULL,
    batch bigint NOT NULL,
    batchrows integer NOT NULL,
    k0 bigint[],
    k1 date[],
    keyhash bigint[],
    m0 bigint[]
);
ALTER TABLE ONLY tidemark.stage_6 ALTER COLUMN k0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_6 ALTER COLUMN k1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_6 ALTER COLUMN keyhash SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_6 ALTER COLUMN m0 SET STORAGE EXTERNAL;
CREATE TABLE tidemark.stage_7 (
    run bigint NOT NULL,
    increment bigint NOT NULL,
    batch bigint NOT NULL,
    batchrows integer NOT NULL,
    k0 bigint[],
    k1 bigint[],
    keyhash bigint[],
    m0 bigint[],
    m1 numeric[],
    m2 bigint[]
);
ALTER TABLE ONLY tidemark.stage_7 ALTER COLUMN k0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_7 ALTER COLUMN k1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_7 ALTER COLUMN keyhash SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_7 ALTER COLUMN m0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_7 ALTER COLUMN m1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_7 ALTER COLUMN m2 SET STORAGE EXTERNAL;
CREATE TABLE tidemark.stage_8 (
    run bigint NOT NULL,
    increment bigint NOT NULL,
    batch bigint NOT NULL,
    batchrows integer NOT NULL,
    k0 bigint[],
    k1 date[],
    keyhash bigint[],
    m0 bigint[]
);
ALTER TABLE ONLY tidemark.stage_8 ALTER COLUMN k0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_8 ALTER COLUMN k1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_8 ALTER COLUMN keyhash SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_8 ALTER COLUMN m0 SET STORAGE EXTERNAL;
CREATE TABLE tidemark.turn (
    pipeline character varying(300) NOT NULL,
    lastturn bigint DEFAULT 0 NOT NULL
);
CREATE TABLE util.hwm (
    captureinstance character varying(300) NOT NULL,
    maxlsn character varying(42) NOT NULL,
    numrecords bigint NOT NULL
);
INSERT INTO dim.audit VALUES (1, '2027-01-02 04:19:49.206832+00', 50);
INSERT INTO dim.audit VALUES (2, '2027-01-02 04:19:49.205467+00', 50);
INSERT INTO dim.audit VALUES (3, '2027-01-02 04:19:50.358226+00', 0);
INSERT INTO dim.audit VALUES (4, '2027-01-02 04:19:51.315058+00', 0);
INSERT INTO dim.audit VALUES (5, '2027-01-02 04:19:51.485519+00', 4);
INSERT INTO fact.daily VALUES ('2022-11-15', 0, 120.0012, 1, 1, 'north', 1);
INSERT INTO fact.daily VALUES ('2023-01-15', 1, 130.0013, 1, 1, 'north', 1);
INSERT INTO fact.daily VALUES ('2023-05-15', 0, 180.0018, 1, 1, 'north', 1);
INSERT INTO fact.daily VALUES ('2022-07-15', 1, 70.0007, 1, 1, 'north', 1);
INSERT INTO fact.daily VALUES ('2022-07-15', 2, 80.0008, 1, 1, 'north', 1);
INSERT INTO fact.daily VALUES ('2022-03-15', 1, 40.0004, 1, 1, 'north', 1);
INSERT INTO fact.daily VALUES ('2022-09-15', 0, 90.0009, 1, 1, 'north', 1);
INSERT INTO fact.daily VALUES ('2023-05-15', 2, 170.0017, 1, 1, 'north', 1);
INSERT INTO fact.daily VALUES ('2022-03-15', 0, 30.0003, 1, 1, 'north', 1);
INSERT INTO fact.daily VALUES ('2023-01-15', 2, 140.0014, 1, 1, 'north', 1);
INSERT INTO fact.daily VALUES ('2023-03-15', 1, 160.0016, 1, 1, 'north', 1);
INSERT INTO fact.daily VALUES ('2022-05-15', 2, 50.0005, 1, 1, 'north', 1);
INSERT INTO fact.daily VALUES ('2023-11-15', 0, 240.0024, 1, 1, 'north', 1);
INSERT INTO fact.daily VALUES ('2023-07-15', 1, 190.0019, 1, 1, 'north', 1);
INSERT INTO fact.daily VALUES ('2022-01-15', 2, 20.0002, 1, 1, 'north', 1);
INSERT INTO fact.daily VALUES ('2023-11-15', 2, 230.0023, 1, 1, 'north', 1);
INSERT INTO fact.daily VALUES ('2022-01-15', 1, 10.0001, 1, 1, 'north', 1);
INSERT INTO fact.daily VALUES ('2023-03-15', 0, 150.0015, 1, 1, 'north', 1);
INSERT INTO fact.daily VALUES ('2023-07-15', 2, 200.0020, 1, 1, 'north', 1);
INSERT INTO fact.daily VALUES ('2023-09-15', 0, 210.0021, 1, 1, 'north', 1);
INSERT INTO fact.daily VALUES ('2022-11-15', 2, 110.0011, 1, 1, 'north', 1);
INSERT INTO fact.daily VALUES (NULL, 1, 250.0025, 1, 1, 'north', 1);
INSERT INTO fact.daily VALUES ('2022-09-15', 1, 100.0010, 1, 1, 'north', 1);
INSERT INTO fact.daily VALUES (NULL, 2, 260.0026, 1, 1, 'north', 1);
INSERT INTO fact.daily VALUES ('2023-09-15', 1, 220.0022, 1, 1, 'north', 1);
INSERT INTO fact.daily VALUES ('2022-05-15', 0, 60.0006, 1, 1, 'north', 1);
INSERT INTO fact.daily VALUES ('2022-11-15', 0, 240.0024, 1, 1, 'south', 2);
INSERT INTO fact.daily VALUES ('2023-01-15', 1, 260.0026, 1, 1, 'south', 2);
INSERT INTO fact.daily VALUES ('2023-05-15', 0, 360.0036, 1, 1, 'south', 2);
INSERT INTO fact.daily VALUES ('2022-07-15', 1, 140.0014, 1, 1, 'south', 2);
INSERT INTO fact.daily VALUES ('2022-07-15', 2, 160.0016, 1, 1, 'south', 2);
INSERT INTO fact.daily VALUES ('2022-09-15', 0, 180.0018, 1, 1, 'south', 2);
INSERT INTO fact.daily VALUES ('2022-03-15', 1, 80.0008, 1, 1, 'south', 2);
INSERT INTO fact.daily VALUES ('2022-03-15', 0, 60.0006, 1, 1, 'south', 2);
INSERT INTO fact.daily VALUES ('2023-05-15', 2, 340.0034, 1, 1, 'south', 2);
INSERT INTO fact.daily VALUES ('2023-01-15', 2, 280.0028, 1, 1, 'south', 2);
INSERT INTO fact.daily VALUES ('2023-11-15', 0, 480.0048, 1, 1, 'south', 2);
INSERT INTO fact.daily VALUES ('2023-07-15', 1, 380.0038, 1, 1, 'south', 2);
INSERT INTO fact.daily VALUES ('2022-05-15', 2, 100.0010, 1, 1, 'south', 2);
INSERT INTO fact.daily VALUES ('2023-03-15', 1, 320.0032, 1, 1, 'south', 2);
INSERT INTO fact.daily VALUES ('2022-01-15', 2, 40.0004, 1, 1, 'south', 2);
INSERT INTO fact.daily VALUES ('2023-11-15', 2, 460.0046, 1, 1, 'south', 2);
INSERT INTO fact.daily VALUES ('2022-01-15', 1, 20.0002, 1, 1, 'south', 2);
INSERT INTO fact.daily VALUES ('2023-09-15', 0, 420.0042, 1, 1, 'south', 2);
INSERT INTO fact.daily VALUES ('2023-03-15', 0, 300.0030, 1, 1, 'south', 2);
INSERT INTO fact.daily VALUES ('2023-07-15', 2, 400.0040, 1, 1, 'south', 2);
INSERT INTO fact.daily VALUES (NULL, 1, 500.0050, 1, 1, 'south', 2);
INSERT INTO fact.daily VALUES ('2022-11-15', 2, 220.0022, 1, 1, 'south', 2);
INSERT INTO fact.daily VALUES ('2022-09-15', 1, 200.0020, 1, 1, 'south', 2);
INSERT INTO fact.daily VALUES ('2023-09-15', 1, 440.0044, 1, 1, 'south', 2);
INSERT INTO fact.daily VALUES (NULL, 2, 520.0052, 1, 1, 'south', 2);
INSERT INTO fact.daily VALUES ('2022-05-15', 0, 120.0012, 1, 1, 'south', 2);
INSERT INTO fact.daily VALUES ('2023-07-15', 2, -399.0040, 0, 0, 'south', 5);
INSERT INTO fact.daily_afterclose VALUES ('2022-01-15', 1, -19.0002, 0, 0, 'south', 1, 5);
INSERT INTO fact.daily_totals VALUES ('2022-01-15', 1, 10.0001, 1, 1, 'north');
INSERT INTO fact.daily_totals VALUES ('2022-01-15', 2, 20.0002, 1, 1, 'north');
INSERT INTO fact.daily_totals VALUES ('2022-03-15', 0, 30.0003, 1, 1, 'north');
INSERT INTO fact.daily_totals VALUES ('2022-03-15', 1, 40.0004, 1, 1, 'north');
INSERT INTO fact.daily_totals VALUES ('2022-05-15', 0, 60.0006, 1, 1, 'north');
INSERT INTO fact.daily_totals VALUES ('2022-05-15', 2, 50.0005, 1, 1, 'north');
INSERT INTO fact.daily_totals VALUES ('2022-07-15', 1, 70.0007, 1, 1, 'north');
INSERT INTO fact.daily_totals VALUES ('2022-07-15', 2, 80.0008, 1, 1, 'north');
INSERT INTO fact.daily_totals VALUES ('2022-09-15', 0, 90.0009, 1, 1, 'north');
INSERT INTO fact.daily_totals VALUES ('2022-09-15', 1, 100.0010, 1, 1, 'north');
INSERT INTO fact.daily_totals VALUES ('2022-11-15', 0, 120.0012, 1, 1, 'north');
INSERT INTO fact.daily_totals VALUES ('2022-11-15', 2, 110.0011, 1, 1, 'north');
INSERT INTO fact.daily_totals VALUES ('2023-01-15', 1, 130.0013, 1, 1, 'north');
INSERT INTO fact.daily_totals VALUES ('2023-01-15', 2, 140.0014, 1, 1, 'north');
INSERT INTO fact.daily_totals VALUES ('2023-03-15', 0, 150.0015, 1, 1, 'north');
INSERT INTO fact.daily_totals VALUES ('2023-03-15', 1, 160.0016, 1, 1, 'north');
INSERT INTO fact.daily_totals VALUES ('2023-05-15', 0, 180.0018, 1, 1, 'north');
INSERT INTO fact.daily_totals VALUES ('2023-05-15', 2, 170.0017, 1, 1, 'north');
INSERT INTO fact.daily_totals VALUES ('2023-07-15', 1, 190.0019, 1, 1, 'north');
INSERT INTO fact.daily_totals VALUES ('2023-07-15', 2, 200.0020, 1, 1, 'north');
INSERT INTO fact.daily_totals VALUES ('2023-09-15', 0, 210.0021, 1, 1, 'north');
INSERT INTO fact.daily_totals VALUES ('2023-09-15', 1, 220.0022, 1, 1, 'north');
INSERT INTO fact.daily_totals VALUES ('2023-11-15', 0, 240.0024, 1, 1, 'north');
INSERT INTO fact.daily_totals VALUES ('2023-11-15', 2, 230.0023, 1, 1, 'north');
INSERT INTO fact.daily_totals VALUES (NULL, 1, 250.0025, 1, 1, 'north');
INSERT INTO fact.daily_totals VALUES (NULL, 2, 260.0026, 1, 1, 'north');
INSERT INTO fact.daily_totals VALUES ('2022-01-15', 1, 20.0002, 1, 1, 'south');
INSERT INTO fact.daily_totals VALUES ('2022-01-15', 2, 40.0004, 1, 1, 'south');
INSERT INTO fact.daily_totals VALUES ('2022-03-15', 0, 60.0006, 1, 1, 'south');
INSERT INTO fact.daily_totals VALUES ('2022-03-15', 1, 80.0008, 1, 1, 'south');
INSERT INTO fact.daily_totals VALUES ('2022-05-15', 0, 120.0012, 1, 1, 'south');
INSERT INTO fact.daily_totals VALUES ('2022-05-15', 2, 100.0010, 1, 1, 'south');
INSERT INTO fact.daily_totals VALUES ('2022-07-15', 1, 140.0014, 1, 1, 'south');
INSERT INTO fact.daily_totals VALUES ('2022-07-15', 2, 160.0016, 1, 1, 'south');
INSERT INTO fact.daily_totals VALUES ('2022-09-15', 0, 180.0018, 1, 1, 'south');
INSERT INTO fact.daily_totals VALUES ('2022-09-15', 1, 200.0020, 1, 1, 'south');
INSERT INTO fact.daily_totals VALUES ('2022-11-15', 0, 240.0024, 1, 1, 'south');
INSERT INTO fact.daily_totals VALUES ('2022-11-15', 2, 220.0022, 1, 1, 'south');
INSERT INTO fact.daily_totals VALUES ('2023-01-15', 1, 260.0026, 1, 1, 'south');
INSERT INTO fact.daily_totals VALUES ('2023-01-15', 2, 280.0028, 1, 1, 'south');
INSERT INTO fact.daily_totals VALUES ('2023-03-15', 0, 300.0030, 1, 1, 'south');
INSERT INTO fact.daily_totals VALUES ('2023-03-15', 1, 320.0032, 1, 1, 'south');
INSERT INTO fact.daily_totals VALUES ('2023-05-15', 0, 360.0036, 1, 1, 'south');
INSERT INTO fact.daily_totals VALUES ('2023-05-15', 2, 340.0034, 1, 1, 'south');
INSERT INTO fact.daily_totals VALUES ('2023-07-15', 1, 380.0038, 1, 1, 'south');
INSERT INTO fact.daily_totals VALUES ('2023-09-15', 0, 420.0042, 1, 1, 'south');
INSERT INTO fact.daily_totals VALUES ('2023-09-15', 1, 440.0044, 1, 1, 'south');
INSERT INTO fact.daily_totals VALUES ('2023-11-15', 0, 480.0048, 1, 1, 'south');
INSERT INTO fact.daily_totals VALUES ('2023-11-15', 2, 460.0046, 1, 1, 'south');
INSERT INTO fact.daily_totals VALUES (NULL, 1, 500.0050, 1, 1, 'south');
INSERT INTO fact.daily_totals VALUES (NULL, 2, 520.0052, 1, 1, 'south');
INSERT INTO fact.daily_totals VALUES ('2023-07-15', 2, 1.0000, 1, 1, 'south');
INSERT INTO fact.orderlines VALUES (1, 1, '2022-07-15', 7, 140.0014, 'south', 2);
INSERT INTO fact.orderlines VALUES (2, 1, '2022-07-15', 8, 160.0016, 'south', 2);
INSERT INTO fact.orderlines VALUES (0, 2, '2022-03-15', 3, 60.0006, 'south', 2);
INSERT INTO fact.orderlines VALUES (1, 2, '2023-03-15', 16, 320.0032, 'south', 2);
INSERT INTO fact.orderlines VALUES (1, 2, '2022-03-15', 4, 80.0008, 'south', 2);
INSERT INTO fact.orderlines VALUES (2, NULL, '2023-11-15', 23, 460.0046, 'south', 2);
INSERT INTO fact.orderlines VALUES (2, NULL, '2022-05-15', 5, 100.0010, 'south', 2);
INSERT INTO fact.orderlines VALUES (2, 1, '2023-01-15', 14, 280.0028, 'south', 2);
INSERT INTO fact.orderlines VALUES (0, 2, '2023-03-15', 15, 300.0030, 'south', 2);
INSERT INTO fact.orderlines VALUES (0, NULL, '2023-05-15', 18, 360.0036, 'south', 2);
INSERT INTO fact.orderlines VALUES (0, NULL, '2022-11-15', 12, 240.0024, 'south', 2);
INSERT INTO fact.orderlines VALUES (2, 1, '2022-01-15', 2, 40.0004, 'south', 2);
INSERT INTO fact.orderlines VALUES (2, 1, '2023-07-15', 20, 400.0040, 'south', 2);
INSERT INTO fact.orderlines VALUES (2, NULL, '2023-05-15', 17, 340.0034, 'south', 2);
INSERT INTO fact.orderlines VALUES (1, 1, '2023-01-15', 13, 260.0026, 'south', 2);
INSERT INTO fact.orderlines VALUES (0, 2, '2022-09-15', 9, 180.0018, 'south', 2);
INSERT INTO fact.orderlines VALUES (1, 1, '2022-01-15', 1, 20.0002, 'south', 2);
INSERT INTO fact.orderlines VALUES (1, 2, '2023-09-15', 22, 440.0044, 'south', 2);
INSERT INTO fact.orderlines VALUES (1, 1, '2023-07-15', 19, 380.0038, 'south', 2);
INSERT INTO fact.orderlines VALUES (0, NULL, '2022-05-15', 6, 120.0012, 'south', 2);
INSERT INTO fact.orderlines VALUES (0, NULL, '2023-11-15', 24, 480.0048, 'south', 2);
INSERT INTO fact.orderlines VALUES (2, NULL, '2022-11-15', 11, 220.0022, 'south', 2);
INSERT INTO fact.orderlines VALUES (1, 2, '2022-09-15', 10, 200.0020, 'south', 2);
INSERT INTO fact.orderlines VALUES (0, 2, '2023-09-15', 21, 420.0042, 'south', 2);
INSERT INTO fact.orderlines VALUES (1, 1, '2022-07-15', 7, 70.0007, 'north', 1);
INSERT INTO fact.orderlines VALUES (2, 1, '2022-07-15', 8, 80.0008, 'north', 1);
INSERT INTO fact.orderlines VALUES (0, 2, '2022-03-15', 3, 30.0003, 'north', 1);
INSERT INTO fact.orderlines VALUES (1, 2, '2023-03-15', 16, 160.0016, 'north', 1);
INSERT INTO fact.orderlines VALUES (1, 2, '2022-03-15', 4, 40.0004, 'north', 1);
INSERT INTO fact.orderlines VALUES (2, NULL, '2023-11-15', 23, 230.0023, 'north', 1);
INSERT INTO fact.orderlines VALUES (2, NULL, '2022-05-15', 5, 50.0005, 'north', 1);
INSERT INTO fact.orderlines VALUES (0, 2, '2023-03-15', 15, 150.0015, 'north', 1);
INSERT INTO fact.orderlines VALUES (2, 1, '2023-01-15', 14, 140.0014, 'north', 1);
INSERT INTO fact.orderlines VALUES (0, NULL, '2023-05-15', 18, 180.0018, 'north', 1);
INSERT INTO fact.orderlines VALUES (0, NULL, '2022-11-15', 12, 120.0012, 'north', 1);
INSERT INTO fact.orderlines VALUES (2, 1, '2022-01-15', 2, 20.0002, 'north', 1);
INSERT INTO fact.orderlines VALUES (2, NULL, '2023-05-15', 17, 170.0017, 'north', 1);
INSERT INTO fact.orderlines VALUES (2, 1, '2023-07-15', 20, 200.0020, 'north', 1);
INSERT INTO fact.orderlines VALUES (1, 1, '2023-01-15', 13, 130.0013, 'north', 1);
INSERT INTO fact.orderlines VALUES (1, 1, '2022-01-15', 1, 10.0001, 'north', 1);
INSERT INTO fact.orderlines VALUES (0, 2, '2022-09-15', 9, 90.0009, 'north', 1);
INSERT INTO fact.orderlines VALUES (1, 2, '2023-09-15', 22, 220.0022, 'north', 1);
INSERT INTO fact.orderlines VALUES (1, 1, '2023-07-15', 19, 190.0019, 'north', 1);
INSERT INTO fact.orderlines VALUES (2, NULL, '2022-11-15', 11, 110.0011, 'north', 1);
INSERT INTO fact.orderlines VALUES (0, NULL, '2022-05-15', 6, 60.0006, 'north', 1);
INSERT INTO fact.orderlines VALUES (0, NULL, '2023-11-15', 24, 240.0024, 'north', 1);
INSERT INTO fact.orderlines VALUES (1, 2, '2022-09-15', 10, 100.0010, 'north', 1);
INSERT INTO fact.orderlines VALUES (0, 2, '2023-09-15', 21, 210.0021, 'north', 1);
INSERT INTO fact.orderlines VALUES (1, 1, '2022-01-15', 0, -19.0002, 'south', 5);
INSERT INTO fact.orderlines VALUES (2, 1, '2023-07-15', 0, -399.0040, 'south', 5);
INSERT INTO tidemark.capture VALUES ('sales/north', 'sales', 'Lines', 16848, 'sales_Lines', 16917, '2027-01-02T04:19:43.65');
INSERT INTO tidemark.capture VALUES ('sales/north', 'sales', 'Orders', 16843, 'sales_Orders', 16906, '2027-01-02T04:19:43.633');
INSERT INTO tidemark.capture VALUES ('sales/south', 'sales', 'Lines', 17162, 'sales_Lines', 17231, '2027-01-02T04:19:43.867');
INSERT INTO tidemark.capture VALUES ('sales/south', 'sales', 'Orders', 17157, 'sales_Orders', 17220, '2027-01-02T04:19:43.843');
INSERT INTO tidemark.fact VALUES (1, 'sales/north', 'fact', 'OrderLines', '{"version":3,"fact":{"table":{"schema":"fact","name":"OrderLines"},"identity":{"text":"SELECT t1.ProductID, t2.SalesPersonID, CAST(t2.OrderDate AS date) AS SaleDate, COALESCE(SUM(t1.Quantity), 0) AS Quantity, COALESCE(SUM(t1.Revenue), 0) AS Revenue FROM sales.Lines AS t1 JOIN sales.Orders AS t2 ON t1.OrderID = t2.OrderID AND t2.Status <> 6 GROUP BY t1.ProductID, t2.SalesPersonID, CAST(t2.OrderDate AS date) HAVING SUM(t1.Quantity) <> 0 OR SUM(t1.Revenue) <> 0","columns":{"sales.lines.orderid":{"type":"int","nullable":true,"collation":null,"formula":null},"sales.lines.productid":{"type":"int","nullable":true,"collation":null,"formula":null},"sales.lines.quantity":{"type":"int","nullable":true,"collation":null,"formula":null},"sales.lines.revenue":{"type":"decimal(19,4)","nullable":true,"collation":null,"formula":null},"sales.orders.orderdate":{"type":"datetime2(6)","nullable":true,"collation":null,"formula":null},"sales.orders.orderid":{"type":"int","nullable":false,"collation":null,"formula":null},"sales.orders.salespersonid":{"type":"int","nullable":true,"collation":null,"formula":null},"sales.orders.status":{"type":"int","nullable":true,"collation":null,"formula":null}},"outdated":false},"revision":2,"inputs":[{"source":{"schema":"sales","name":"Lines"},"where":"","keys":[{"name":"orderid","expression":"[orderid]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"ProductID","expression":"[productid]","type":{"kind":"INTEGER","size":10,"scale":0}}],"measures":[{"name":"1","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"Quantity","expression":"[quantity]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"Revenue","expression":"[revenue]","type":{"kind":"DECIMAL","size":19,"scale":4}}],"columns":[{"name":"orderid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"productid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"quantity","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"revenue","type":{"kind":"DECIMAL","size":19,"scale":4},"nullable":true,"unicode":false}]},{"source":{"schema":"sales","name":"Orders"},"where":"([status] <> 6)","keys":[{"name":"orderid","expression":"[orderid]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"SalesPersonID","expression":"[salespersonid]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"SaleDate","expression":"CAST([orderdate] AS date)","type":{"kind":"DATE","size":0,"scale":0}}],"measures":[{"name":"1","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"orderdate","type":{"kind":"TIMESTAMP","size":0,"scale":6},"nullable":true,"unicode":false},{"name":"orderid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":false,"unicode":false},{"name":"salespersonid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"status","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false}]}],"plan":{"dimensions":[{"name":"ProductID","expression":"[productid]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"SalesPersonID","expression":"[salespersonid]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"SaleDate","expression":"CAST([orderdate] AS date)","type":{"kind":"DATE","size":0,"scale":0}}],"measures":[{"name":"Quantity","expression":"[quantity]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"Revenue","expression":"[revenue]","type":{"kind":"DECIMAL","size":19,"scale":4}}],"branches":[{"join":{"required":[0,1],"optional":[],"conditions":[{"op":"COMPARE","text":"=","args":[{"op":"STORED","text":"k0","args":[],"type":{"name":"int","size":10,"scale":0},"input":0},{"op":"STORED","text":"k0","args":[],"type":{"name":"int","size":10,"scale":0},"input":1}],"type":{"name":"condition","size":0,"scale":0},"input":-1}]},"dimensions":[{"op":"STORED","text":"k1","args":[],"type":{"name":"int","size":10,"scale":0},"input":0},{"op":"STORED","text":"k1","args":[],"type":{"name":"int","size":10,"scale":0},"input":1},{"op":"STORED","text":"k2","args":[],"type":{"name":"date","size":0,"scale":0},"input":1}],"measures":[{"value":{"op":"STORED","text":"m1","args":[],"type":{"name":"bigint","size":10,"scale":0},"input":0},"summedIn":0},{"value":{"op":"STORED","text":"m2","args":[],"type":{"name":"decimal","size":38,"scale":4},"input":0},"summedIn":0}]}],"finish":null}}}', 'LIVE', '2027-01-02 04:19:48.5+00', 1, '{"totalsTable":false,"plainText":true,"lateMeasures":[],"renamed":{},"bySource":true,"version":1,"currentVersions":[],"guardsLoad":true}', NULL, NULL, 'north', '{"columns":["productid","salespersonid","saledate","quantity","revenue","source"],"digest":"3ec1dd22-5e0d-3ab1-b76c-b303f10a9731"}', '2027-01-02 04:19:51.453+00', '0X00000000019F35C80001', NULL, NULL, NULL);
INSERT INTO tidemark.fact VALUES (2, 'sales/south', 'fact', 'OrderLines', '{"version":3,"fact":{"table":{"schema":"fact","name":"OrderLines"},"identity":{"text":"SELECT t1.ProductID, t2.SalesPersonID, CAST(t2.OrderDate AS date) AS SaleDate, COALESCE(SUM(t1.Quantity), 0) AS Quantity, COALESCE(SUM(t1.Revenue), 0) AS Revenue FROM sales.Lines AS t1 JOIN sales.Orders AS t2 ON t1.OrderID = t2.OrderID AND t2.Status <> 6 GROUP BY t1.ProductID, t2.SalesPersonID, CAST(t2.OrderDate AS date) HAVING SUM(t1.Quantity) <> 0 OR SUM(t1.Revenue) <> 0","columns":{"sales.lines.orderid":{"type":"int","nullable":true,"collation":null,"formula":null},"sales.lines.productid":{"type":"int","nullable":true,"collation":null,"formula":null},"sales.lines.quantity":{"type":"int","nullable":true,"collation":null,"formula":null},"sales.lines.revenue":{"type":"decimal(19,4)","nullable":true,"collation":null,"formula":null},"sales.orders.orderdate":{"type":"datetime2(6)","nullable":true,"collation":null,"formula":null},"sales.orders.orderid":{"type":"int","nullable":false,"collation":null,"formula":null},"sales.orders.salespersonid":{"type":"int","nullable":true,"collation":null,"formula":null},"sales.orders.status":{"type":"int","nullable":true,"collation":null,"formula":null}},"outdated":false},"revision":2,"inputs":[{"source":{"schema":"sales","name":"Lines"},"where":"","keys":[{"name":"orderid","expression":"[orderid]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"ProductID","expression":"[productid]","type":{"kind":"INTEGER","size":10,"scale":0}}],"measures":[{"name":"1","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"Quantity","expression":"[quantity]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"Revenue","expression":"[revenue]","type":{"kind":"DECIMAL","size":19,"scale":4}}],"columns":[{"name":"orderid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"productid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"quantity","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"revenue","type":{"kind":"DECIMAL","size":19,"scale":4},"nullable":true,"unicode":false}]},{"source":{"schema":"sales","name":"Orders"},"where":"([status] <> 6)","keys":[{"name":"orderid","expression":"[orderid]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"SalesPersonID","expression":"[salespersonid]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"SaleDate","expression":"CAST([orderdate] AS date)","type":{"kind":"DATE","size":0,"scale":0}}],"measures":[{"name":"1","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"orderdate","type":{"kind":"TIMESTAMP","size":0,"scale":6},"nullable":true,"unicode":false},{"name":"orderid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":false,"unicode":false},{"name":"salespersonid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"status","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false}]}],"plan":{"dimensions":[{"name":"ProductID","expression":"[productid]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"SalesPersonID","expression":"[salespersonid]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"SaleDate","expression":"CAST([orderdate] AS date)","type":{"kind":"DATE","size":0,"scale":0}}],"measures":[{"name":"Quantity","expression":"[quantity]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"Revenue","expression":"[revenue]","type":{"kind":"DECIMAL","size":19,"scale":4}}],"branches":[{"join":{"required":[0,1],"optional":[],"conditions":[{"op":"COMPARE","text":"=","args":[{"op":"STORED","text":"k0","args":[],"type":{"name":"int","size":10,"scale":0},"input":0},{"op":"STORED","text":"k0","args":[],"type":{"name":"int","size":10,"scale":0},"input":1}],"type":{"name":"condition","size":0,"scale":0},"input":-1}]},"dimensions":[{"op":"STORED","text":"k1","args":[],"type":{"name":"int","size":10,"scale":0},"input":0},{"op":"STORED","text":"k1","args":[],"type":{"name":"int","size":10,"scale":0},"input":1},{"op":"STORED","text":"k2","args":[],"type":{"name":"date","size":0,"scale":0},"input":1}],"measures":[{"value":{"op":"STORED","text":"m1","args":[],"type":{"name":"bigint","size":10,"scale":0},"input":0},"summedIn":0},{"value":{"op":"STORED","text":"m2","args":[],"type":{"name":"decimal","size":38,"scale":4},"input":0},"summedIn":0}]}],"finish":null}}}', 'LIVE', '2027-01-02 04:19:48.5+00', 2, '{"totalsTable":false,"plainText":true,"lateMeasures":[],"renamed":{},"bySource":true,"version":1,"currentVersions":[],"guardsLoad":true}', NULL, NULL, 'south', '{"columns":["productid","salespersonid","saledate","quantity","revenue","source"],"digest":"3ec1dd22-5e0d-3ab1-b76c-b303f10a9731"}', '2027-01-02 04:19:51.57+00', '0X00000000019F7DF00001', NULL, NULL, NULL);
INSERT INTO tidemark.fact VALUES (4, 'sales/south', 'fact', 'Daily', '{"version":3,"fact":{"table":{"schema":"fact","name":"Daily"},"identity":{"text":"SELECT CAST(o.OrderDate AS date) AS SaleDate, SUM(l.Revenue) AS Revenue, COUNT(DISTINCT l.ProductID) AS Products FROM sales.Lines AS l LEFT JOIN sales.Orders AS o ON o.OrderID = l.OrderID GROUP BY CAST(o.OrderDate AS date)","columns":{"sales.lines.orderid":{"type":"int","nullable":true,"collation":null,"formula":null},"sales.lines.productid":{"type":"int","nullable":true,"collation":null,"formula":null},"sales.lines.revenue":{"type":"decimal(19,4)","nullable":true,"collation":null,"formula":null},"sales.orders.orderdate":{"type":"datetime2(6)","nullable":true,"collation":null,"formula":null},"sales.orders.orderid":{"type":"int","nullable":false,"collation":null,"formula":null}},"outdated":false},"revision":2,"inputs":[{"source":{"schema":"sales","name":"Lines"},"where":"","keys":[{"name":"orderid","expression":"[orderid]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"productid","expression":"[productid]","type":{"kind":"INTEGER","size":10,"scale":0}}],"measures":[{"name":"1","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"revenue","expression":"[revenue]","type":{"kind":"DECIMAL","size":19,"scale":4}},{"name":"CASE WHEN (NOT ([revenue] IS NULL)) THEN 1 ELSE NULL END","expression":"CASE WHEN (NOT ([revenue] IS NULL)) THEN 1 ELSE NULL END","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"orderid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"productid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"revenue","type":{"kind":"DECIMAL","size":19,"scale":4},"nullable":true,"unicode":false}]},{"source":{"schema":"sales","name":"Orders"},"where":"","keys":[{"name":"orderid","expression":"[orderid]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"CAST([orderdate] AS date)","expression":"CAST([orderdate] AS date)","type":{"kind":"DATE","size":0,"scale":0}}],"measures":[{"name":"1","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"orderdate","type":{"kind":"TIMESTAMP","size":0,"scale":6},"nullable":true,"unicode":false},{"name":"orderid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":false,"unicode":false}]}],"plan":{"dimensions":[{"name":"SaleDate","expression":"","type":{"kind":"DATE","size":0,"scale":0}},{"name":"Products_Of","expression":"","type":{"kind":"INTEGER","size":10,"scale":0}}],"measures":[{"name":"Revenue","expression":"","type":{"kind":"DECIMAL","size":19,"scale":4}},{"name":"Revenue_Count","expression":"","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"SourceRows","expression":"","type":{"kind":"INTEGER","size":10,"scale":0}}],"branches":[{"join":{"required":[0],"optional":[{"required":[1],"optional":[],"conditions":[{"op":"COMPARE","text":"=","args":[{"op":"STORED","text":"k0","args":[],"type":{"name":"int","size":10,"scale":0},"input":1},{"op":"STORED","text":"k0","args":[],"type":{"name":"int","size":10,"scale":0},"input":0}],"type":{"name":"condition","size":0,"scale":0},"input":-1}]}],"conditions":[]},"dimensions":[{"op":"STORED","text":"k1","args":[],"type":{"name":"date","size":0,"scale":0},"input":1},{"op":"STORED","text":"k1","args":[],"type":{"name":"int","size":10,"scale":0},"input":0}],"measures":[{"value":{"op":"STORED","text":"m1","args":[],"type":{"name":"decimal","size":38,"scale":4},"input":0},"summedIn":0},{"value":{"op":"STORED","text":"m2","args":[],"type":{"name":"bigint","size":10,"scale":0},"input":0},"summedIn":0},{"value":{"op":"STORED","text":"m0","args":[],"type":{"name":"bigint","size":10,"scale":0},"input":0},"summedIn":0}]}],"finish":{"columns":[{"name":"SaleDate","expression":"","type":{"kind":"DATE","size":0,"scale":0}},{"name":"Revenue","expression":"","type":{"kind":"DECIMAL","size":38,"scale":4}},{"name":"Products","expression":"","type":{"kind":"INTEGER","size":19,"scale":0}}],"parts":[{"values":[{"op":"STORED","text":"k0","args":[],"type":{"name":"date","size":0,"scale":0},"input":-1},{"op":"AGGREGATE","text":"SUM","args":[{"op":"STORED","text":"m0","args":[],"type":{"name":"decimal","size":19,"scale":4},"input":-1},{"op":"STORED","text":"m1","args":[],"type":{"name":"int","size":10,"scale":0},"input":-1}],"type":{"name":"decimal","size":38,"scale":4},"input":-1},{"op":"AGGREGATE","text":"COUNT DISTINCT","args":[{"op":"STORED","text":"k1","args":[],"type":{"name":"int","size":10,"scale":0},"input":-1}],"type":{"name":"bigint","size":10,"scale":0},"input":-1}],"where":null,"groupBy":[{"op":"STORED","text":"k0","args":[],"type":{"name":"date","size":0,"scale":0},"input":-1}],"having":null,"failures":[]}]}}}}', 'LIVE', '2027-01-02 04:19:48.5+00', 2, '{"totalsTable":true,"plainText":true,"lateMeasures":[],"renamed":{},"bySource":true,"version":1,"currentVersions":[],"guardsLoad":true}', '{"bound":[{"dimension":"SaleDate","before":"2023-01-01"}],"name":null,"checksums":[{"version":1,"dimensions":["SaleDate","Products_Of"],"measures":["Revenue","Revenue_Count","SourceRows"],"sums":["266873392624417645661226738441383871298468.1592","1778413168934664557008246701489244160961","1778413168934664557008246701489244160961"]}],"asOf":null,"doubtedAt":[],"unfilled":[]}', 1, 'south', '{"columns":["saledate","revenue","products","source"],"digest":"d6c982b1-c659-3bf8-955d-d637437da775"}', '2027-01-02 04:19:51.57+00', '0X00000000019F7DF00001', NULL, 1, NULL);
INSERT INTO tidemark.fact VALUES (3, 'sales/north', 'fact', 'Daily', '{"version":3,"fact":{"table":{"schema":"fact","name":"Daily"},"identity":{"text":"SELECT CAST(o.OrderDate AS date) AS SaleDate, SUM(l.Revenue) AS Revenue, COUNT(DISTINCT l.ProductID) AS Products FROM sales.Lines AS l LEFT JOIN sales.Orders AS o ON o.OrderID = l.OrderID GROUP BY CAST(o.OrderDate AS date)","columns":{"sales.lines.orderid":{"type":"int","nullable":true,"collation":null,"formula":null},"sales.lines.productid":{"type":"int","nullable":true,"collation":null,"formula":null},"sales.lines.revenue":{"type":"decimal(19,4)","nullable":true,"collation":null,"formula":null},"sales.orders.orderdate":{"type":"datetime2(6)","nullable":true,"collation":null,"formula":null},"sales.orders.orderid":{"type":"int","nullable":false,"collation":null,"formula":null}},"outdated":false},"revision":2,"inputs":[{"source":{"schema":"sales","name":"Lines"},"where":"","keys":[{"name":"orderid","expression":"[orderid]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"productid","expression":"[productid]","type":{"kind":"INTEGER","size":10,"scale":0}}],"measures":[{"name":"1","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"revenue","expression":"[revenue]","type":{"kind":"DECIMAL","size":19,"scale":4}},{"name":"CASE WHEN (NOT ([revenue] IS NULL)) THEN 1 ELSE NULL END","expression":"CASE WHEN (NOT ([revenue] IS NULL)) THEN 1 ELSE NULL END","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"orderid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"productid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"revenue","type":{"kind":"DECIMAL","size":19,"scale":4},"nullable":true,"unicode":false}]},{"source":{"schema":"sales","name":"Orders"},"where":"","keys":[{"name":"orderid","expression":"[orderid]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"CAST([orderdate] AS date)","expression":"CAST([orderdate] AS date)","type":{"kind":"DATE","size":0,"scale":0}}],"measures":[{"name":"1","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"orderdate","type":{"kind":"TIMESTAMP","size":0,"scale":6},"nullable":true,"unicode":false},{"name":"orderid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":false,"unicode":false}]}],"plan":{"dimensions":[{"name":"SaleDate","expression":"","type":{"kind":"DATE","size":0,"scale":0}},{"name":"Products_Of","expression":"","type":{"kind":"INTEGER","size":10,"scale":0}}],"measures":[{"name":"Revenue","expression":"","type":{"kind":"DECIMAL","size":19,"scale":4}},{"name":"Revenue_Count","expression":"","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"SourceRows","expression":"","type":{"kind":"INTEGER","size":10,"scale":0}}],"branches":[{"join":{"required":[0],"optional":[{"required":[1],"optional":[],"conditions":[{"op":"COMPARE","text":"=","args":[{"op":"STORED","text":"k0","args":[],"type":{"name":"int","size":10,"scale":0},"input":1},{"op":"STORED","text":"k0","args":[],"type":{"name":"int","size":10,"scale":0},"input":0}],"type":{"name":"condition","size":0,"scale":0},"input":-1}]}],"conditions":[]},"dimensions":[{"op":"STORED","text":"k1","args":[],"type":{"name":"date","size":0,"scale":0},"input":1},{"op":"STORED","text":"k1","args":[],"type":{"name":"int","size":10,"scale":0},"input":0}],"measures":[{"value":{"op":"STORED","text":"m1","args":[],"type":{"name":"decimal","size":38,"scale":4},"input":0},"summedIn":0},{"value":{"op":"STORED","text":"m2","args":[],"type":{"name":"bigint","size":10,"scale":0},"input":0},"summedIn":0},{"value":{"op":"STORED","text":"m0","args":[],"type":{"name":"bigint","size":10,"scale":0},"input":0},"summedIn":0}]}],"finish":{"columns":[{"name":"SaleDate","expression":"","type":{"kind":"DATE","size":0,"scale":0}},{"name":"Revenue","expression":"","type":{"kind":"DECIMAL","size":38,"scale":4}},{"name":"Products","expression":"","type":{"kind":"INTEGER","size":19,"scale":0}}],"parts":[{"values":[{"op":"STORED","text":"k0","args":[],"type":{"name":"date","size":0,"scale":0},"input":-1},{"op":"AGGREGATE","text":"SUM","args":[{"op":"STORED","text":"m0","args":[],"type":{"name":"decimal","size":19,"scale":4},"input":-1},{"op":"STORED","text":"m1","args":[],"type":{"name":"int","size":10,"scale":0},"input":-1}],"type":{"name":"decimal","size":38,"scale":4},"input":-1},{"op":"AGGREGATE","text":"COUNT DISTINCT","args":[{"op":"STORED","text":"k1","args":[],"type":{"name":"int","size":10,"scale":0},"input":-1}],"type":{"name":"bigint","size":10,"scale":0},"input":-1}],"where":null,"groupBy":[{"op":"STORED","text":"k0","args":[],"type":{"name":"date","size":0,"scale":0},"input":-1}],"having":null,"failures":[]}]}}}}', 'LIVE', '2027-01-02 04:19:48.5+00', 1, '{"totalsTable":true,"plainText":true,"lateMeasures":[],"renamed":{},"bySource":true,"version":1,"currentVersions":[],"guardsLoad":true}', '{"bound":[{"dimension":"SaleDate","before":"2023-01-01"}],"name":null,"checksums":[{"version":1,"dimensions":["SaleDate","Products_Of"],"measures":["Revenue","Revenue_Count","SourceRows"],"sums":["133436696312208822830613369220691935649234.0796","1778413168934664557008246701489244160961","1778413168934664557008246701489244160961"]}],"asOf":null,"doubtedAt":[],"unfilled":[]}', 0, 'north', '{"columns":["saledate","revenue","products","source"],"digest":"d6c982b1-c659-3bf8-955d-d637437da775"}', '2027-01-02 04:19:51.453+00', '0X00000000019F35C80001', NULL, 1, NULL);
INSERT INTO tidemark.hidden_1 VALUES (12, 0, 1607568794, 1, 24, 240.0024, 2);
INSERT INTO tidemark.hidden_1 VALUES (5, 1, 540450354, 1, 10, 100.0010, 2);
INSERT INTO tidemark.hidden_1 VALUES (7, 2, -1608061827, 1, 14, 140.0014, 2);
INSERT INTO tidemark.hidden_1 VALUES (3, 0, 1651566861, 1, 6, 60.0006, 2);
INSERT INTO tidemark.hidden_1 VALUES (11, 0, 615121411, 1, 21, 210.0021, 2);
INSERT INTO tidemark.hidden_1 VALUES (13, 1, 1726772540, 1, 25, 250.0025, 2);
INSERT INTO tidemark.hidden_1 VALUES (2, 0, -1457089880, 1, 3, 30.0003, 2);
INSERT INTO tidemark.hidden_1 VALUES (6, 2, 1802541016, 1, 11, 110.0011, 2);
INSERT INTO tidemark.hidden_1 VALUES (4, 1, -345971305, 1, 7, 70.0007, 2);
INSERT INTO tidemark.hidden_1 VALUES (8, 1, -1898480866, 1, 16, 160.0016, 2);
INSERT INTO tidemark.hidden_1 VALUES (10, 2, 247925073, 1, 20, 200.0020, 2);
INSERT INTO tidemark.hidden_1 VALUES (1, 2, 269162561, 1, 2, 20.0002, 2);
INSERT INTO tidemark.hidden_1 VALUES (5, 0, -765649615, 1, 9, 90.0009, 2);
INSERT INTO tidemark.hidden_1 VALUES (11, 1, -691961600, 1, 22, 220.0022, 2);
INSERT INTO tidemark.hidden_1 VALUES (9, 2, 1456599887, 1, 17, 170.0017, 2);
INSERT INTO tidemark.hidden_1 VALUES (2, 1, 1531777451, 1, 4, 40.0004, 2);
INSERT INTO tidemark.hidden_1 VALUES (10, 1, 496499365, 1, 19, 190.0019, 2);
INSERT INTO tidemark.hidden_1 VALUES (3, 2, -2092197382, 1, 5, 50.0005, 2);
INSERT INTO tidemark.hidden_1 VALUES (1, 1, 56355765, 1, 1, 10.0001, 2);
INSERT INTO tidemark.hidden_1 VALUES (6, 0, -1974737105, 1, 12, 120.0012, 2);
INSERT INTO tidemark.hidden_1 VALUES (12, 2, -1091895955, 1, 23, 230.0023, 2);
INSERT INTO tidemark.hidden_1 VALUES (7, 1, -1284104311, 1, 13, 130.0013, 2);
INSERT INTO tidemark.hidden_1 VALUES (13, 2, 1975289544, 1, 26, 260.0026, 2);
INSERT INTO tidemark.hidden_1 VALUES (9, 0, -1209367624, 1, 18, 180.0018, 2);
INSERT INTO tidemark.hidden_1 VALUES (4, 2, -131066269, 1, 8, 80.0008, 2);
INSERT INTO tidemark.hidden_1 VALUES (8, 0, 2092759069, 1, 15, 150.0015, 2);
INSERT INTO tidemark.hidden_2 VALUES (7, 1, '2023-01-15', -246043827, 1, 2);
INSERT INTO tidemark.hidden_2 VALUES (5, 2, '2022-09-15', 874830245, 1, 2);
INSERT INTO tidemark.hidden_2 VALUES (11, 2, '2023-09-15', 899932793, 1, 2);
INSERT INTO tidemark.hidden_2 VALUES (1, 1, '2022-01-15', 935674926, 1, 2);
INSERT INTO tidemark.hidden_2 VALUES (10, 1, '2023-07-15', 965149936, 1, 2);
INSERT INTO tidemark.hidden_2 VALUES (2, 2, '2022-03-15', -547323561, 1, 2);
INSERT INTO tidemark.hidden_2 VALUES (9, NULL, '2023-05-15', -504044608, 1, 2);
INSERT INTO tidemark.hidden_2 VALUES (6, NULL, '2022-11-15', 279171544, 1, 2);
INSERT INTO tidemark.hidden_2 VALUES (4, 1, '2022-07-15', -1852262875, 1, 2);
INSERT INTO tidemark.hidden_2 VALUES (12, NULL, '2023-11-15', 1436564835, 1, 2);
INSERT INTO tidemark.hidden_2 VALUES (3, NULL, '2022-05-15', -1746396718, 1, 2);
INSERT INTO tidemark.hidden_2 VALUES (8, 2, '2023-03-15', 471605501, 1, 2);
INSERT INTO tidemark.hidden_3 VALUES (3, 2, -2092197382, 1, 5, 100.0010, 2);
INSERT INTO tidemark.hidden_3 VALUES (6, 0, -1974737105, 1, 12, 240.0024, 2);
INSERT INTO tidemark.hidden_3 VALUES (7, 1, -1284104311, 1, 13, 260.0026, 2);
INSERT INTO tidemark.hidden_3 VALUES (13, 2, 1975289544, 1, 26, 520.0052, 2);
INSERT INTO tidemark.hidden_3 VALUES (9, 0, -1209367624, 1, 18, 360.0036, 2);
INSERT INTO tidemark.hidden_3 VALUES (4, 2, -131066269, 1, 8, 160.0016, 2);
INSERT INTO tidemark.hidden_3 VALUES (6, 2, 1802541016, 1, 11, 220.0022, 2);
INSERT INTO tidemark.hidden_3 VALUES (4, 1, -345971305, 1, 7, 140.0014, 2);
INSERT INTO tidemark.hidden_3 VALUES (8, 0, 2092759069, 1, 15, 300.0030, 2);
INSERT INTO tidemark.hidden_3 VALUES (12, 2, -1091895955, 1, 23, 460.0046, 2);
INSERT INTO tidemark.hidden_3 VALUES (11, 1, -691961600, 1, 22, 440.0044, 2);
INSERT INTO tidemark.hidden_3 VALUES (9, 2, 1456599887, 1, 17, 340.0034, 2);
INSERT INTO tidemark.hidden_3 VALUES (8, 1, -1898480866, 1, 16, 320.0032, 2);
INSERT INTO tidemark.hidden_3 VALUES (1, 2, 269162561, 1, 2, 40.0004, 2);
INSERT INTO tidemark.hidden_3 VALUES (5, 0, -765649615, 1, 9, 180.0018, 2);
INSERT INTO tidemark.hidden_3 VALUES (11, 0, 615121411, 1, 21, 420.0042, 2);
INSERT INTO tidemark.hidden_3 VALUES (13, 1, 1726772540, 1, 25, 500.0050, 2);
INSERT INTO tidemark.hidden_3 VALUES (2, 0, -1457089880, 1, 3, 60.0006, 2);
INSERT INTO tidemark.hidden_3 VALUES (2, 1, 1531777451, 1, 4, 80.0008, 2);
INSERT INTO tidemark.hidden_3 VALUES (10, 1, 496499365, 1, 19, 380.0038, 2);
INSERT INTO tidemark.hidden_3 VALUES (12, 0, 1607568794, 1, 24, 480.0048, 2);
INSERT INTO tidemark.hidden_3 VALUES (5, 1, 540450354, 1, 10, 200.0020, 2);
INSERT INTO tidemark.hidden_3 VALUES (7, 2, -1608061827, 1, 14, 280.0028, 2);
INSERT INTO tidemark.hidden_3 VALUES (3, 0, 1651566861, 1, 6, 120.0012, 2);
INSERT INTO tidemark.hidden_3 VALUES (1, 1, 56355765, 1, 1, 1.0000, 27);
INSERT INTO tidemark.hidden_3 VALUES (10, 2, 247925073, 1, 20, 1.0000, 27);
INSERT INTO tidemark.hidden_4 VALUES (5, 2, '2022-09-15', 874830245, 1, 2);
INSERT INTO tidemark.hidden_4 VALUES (11, 2, '2023-09-15', 899932793, 1, 2);
INSERT INTO tidemark.hidden_4 VALUES (1, 1, '2022-01-15', 935674926, 1, 2);
INSERT INTO tidemark.hidden_4 VALUES (10, 1, '2023-07-15', 965149936, 1, 2);
INSERT INTO tidemark.hidden_4 VALUES (7, 1, '2023-01-15', -246043827, 1, 2);
INSERT INTO tidemark.hidden_4 VALUES (12, NULL, '2023-11-15', 1436564835, 1, 2);
INSERT INTO tidemark.hidden_4 VALUES (3, NULL, '2022-05-15', -1746396718, 1, 2);
INSERT INTO tidemark.hidden_4 VALUES (6, NULL, '2022-11-15', 279171544, 1, 2);
INSERT INTO tidemark.hidden_4 VALUES (4, 1, '2022-07-15', -1852262875, 1, 2);
INSERT INTO tidemark.hidden_4 VALUES (8, 2, '2023-03-15', 471605501, 1, 2);
INSERT INTO tidemark.hidden_4 VALUES (2, 2, '2022-03-15', -547323561, 1, 2);
INSERT INTO tidemark.hidden_4 VALUES (9, NULL, '2023-05-15', -504044608, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (3, 0, 1651566861, 1, 60.0006, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (11, 0, 615121411, 1, 210.0021, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (13, 1, 1726772540, 1, 250.0025, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (2, 0, -1457089880, 1, 30.0003, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (6, 2, 1802541016, 1, 110.0011, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (4, 1, -345971305, 1, 70.0007, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (5, 0, -765649615, 1, 90.0009, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (11, 1, -691961600, 1, 220.0022, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (9, 2, 1456599887, 1, 170.0017, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (2, 1, 1531777451, 1, 40.0004, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (10, 1, 496499365, 1, 190.0019, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (12, 0, 1607568794, 1, 240.0024, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (5, 1, 540450354, 1, 100.0010, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (7, 2, -1608061827, 1, 140.0014, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (3, 2, -2092197382, 1, 50.0005, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (1, 1, 56355765, 1, 10.0001, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (6, 0, -1974737105, 1, 120.0012, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (8, 1, -1898480866, 1, 160.0016, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (10, 2, 247925073, 1, 200.0020, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (1, 2, 269162561, 1, 20.0002, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (7, 1, -1284104311, 1, 130.0013, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (13, 2, 1975289544, 1, 260.0026, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (9, 0, -1209367624, 1, 180.0018, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (4, 2, -131066269, 1, 80.0008, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (8, 0, 2092759069, 1, 150.0015, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (12, 2, -1091895955, 1, 230.0023, 1, 2);
INSERT INTO tidemark.hidden_6 VALUES (9, '2023-05-15', 177926706, 1, 2);
INSERT INTO tidemark.hidden_6 VALUES (2, '2022-03-15', -894298831, 1, 2);
INSERT INTO tidemark.hidden_6 VALUES (10, '2023-07-15', 1252798536, 1, 2);
INSERT INTO tidemark.hidden_6 VALUES (1, '2022-01-15', -1971005621, 1, 2);
INSERT INTO tidemark.hidden_6 VALUES (6, '2022-11-15', 1313499458, 1, 2);
INSERT INTO tidemark.hidden_6 VALUES (4, '2022-07-15', -1924856102, 1, 2);
INSERT INTO tidemark.hidden_6 VALUES (8, '2023-03-15', 1327138142, 1, 2);
INSERT INTO tidemark.hidden_6 VALUES (11, '2023-09-15', -91583741, 1, 2);
INSERT INTO tidemark.hidden_6 VALUES (12, '2023-11-15', 786995686, 1, 2);
INSERT INTO tidemark.hidden_6 VALUES (7, '2023-01-15', 1906825067, 1, 2);
INSERT INTO tidemark.hidden_6 VALUES (5, '2022-09-15', -1795476328, 1, 2);
INSERT INTO tidemark.hidden_6 VALUES (3, '2022-05-15', 1495733311, 1, 2);
INSERT INTO tidemark.hidden_7 VALUES (6, 0, -1974737105, 1, 240.0024, 1, 2);
INSERT INTO tidemark.hidden_7 VALUES (8, 1, -1898480866, 1, 320.0032, 1, 2);
INSERT INTO tidemark.hidden_7 VALUES (3, 2, -2092197382, 1, 100.0010, 1, 2);
INSERT INTO tidemark.hidden_7 VALUES (9, 0, -1209367624, 1, 360.0036, 1, 2);
INSERT INTO tidemark.hidden_7 VALUES (4, 2, -131066269, 1, 160.0016, 1, 2);
INSERT INTO tidemark.hidden_7 VALUES (8, 0, 2092759069, 1, 300.0030, 1, 2);
INSERT INTO tidemark.hidden_7 VALUES (12, 2, -1091895955, 1, 460.0046, 1, 2);
INSERT INTO tidemark.hidden_7 VALUES (7, 1, -1284104311, 1, 260.0026, 1, 2);
INSERT INTO tidemark.hidden_7 VALUES (13, 2, 1975289544, 1, 520.0052, 1, 2);
INSERT INTO tidemark.hidden_7 VALUES (2, 1, 1531777451, 1, 80.0008, 1, 2);
INSERT INTO tidemark.hidden_7 VALUES (10, 1, 496499365, 1, 380.0038, 1, 2);
INSERT INTO tidemark.hidden_7 VALUES (1, 2, 269162561, 1, 40.0004, 1, 2);
INSERT INTO tidemark.hidden_7 VALUES (5, 0, -765649615, 1, 180.0018, 1, 2);
INSERT INTO tidemark.hidden_7 VALUES (11, 1, -691961600, 1, 440.0044, 1, 2);
INSERT INTO tidemark.hidden_7 VALUES (9, 2, 1456599887, 1, 340.0034, 1, 2);
INSERT INTO tidemark.hidden_7 VALUES (2, 0, -1457089880, 1, 60.0006, 1, 2);
INSERT INTO tidemark.hidden_7 VALUES (6, 2, 1802541016, 1, 220.0022, 1, 2);
INSERT INTO tidemark.hidden_7 VALUES (4, 1, -345971305, 1, 140.0014, 1, 2);
INSERT INTO tidemark.hidden_7 VALUES (12, 0, 1607568794, 1, 480.0048, 1, 2);
INSERT INTO tidemark.hidden_7 VALUES (5, 1, 540450354, 1, 200.0020, 1, 2);
INSERT INTO tidemark.hidden_7 VALUES (7, 2, -1608061827, 1, 280.0028, 1, 2);
INSERT INTO tidemark.hidden_7 VALUES (3, 0, 1651566861, 1, 120.0012, 1, 2);
INSERT INTO tidemark.hidden_7 VALUES (11, 0, 615121411, 1, 420.0042, 1, 2);
INSERT INTO tidemark.hidden_7 VALUES (13, 1, 1726772540, 1, 500.0050, 1, 2);
INSERT INTO tidemark.hidden_7 VALUES (1, 1, 56355765, 1, 1.0000, 1, 27);
INSERT INTO tidemark.hidden_7 VALUES (10, 2, 247925073, 1, 1.0000, 1, 27);
INSERT INTO tidemark.hidden_8 VALUES (11, '2023-09-15', -91583741, 1, 2);
INSERT INTO tidemark.hidden_8 VALUES (7, '2023-01-15', 1906825067, 1, 2);
INSERT INTO tidemark.hidden_8 VALUES (3, '2022-05-15', 1495733311, 1, 2);
INSERT INTO tidemark.hidden_8 VALUES (5, '2022-09-15', -1795476328, 1, 2);
INSERT INTO tidemark.hidden_8 VALUES (12, '2023-11-15', 786995686, 1, 2);
INSERT INTO tidemark.hidden_8 VALUES (9, '2023-05-15', 177926706, 1, 2);
INSERT INTO tidemark.hidden_8 VALUES (2, '2022-03-15', -894298831, 1, 2);
INSERT INTO tidemark.hidden_8 VALUES (10, '2023-07-15', 1252798536, 1, 2);
INSERT INTO tidemark.hidden_8 VALUES (1, '2022-01-15', -1971005621, 1, 2);
INSERT INTO tidemark.hidden_8 VALUES (4, '2022-07-15', -1924856102, 1, 2);
INSERT INTO tidemark.hidden_8 VALUES (6, '2022-11-15', 1313499458, 1, 2);
INSERT INTO tidemark.hidden_8 VALUES (8, '2023-03-15', 1327138142, 1, 2);
INSERT INTO tidemark.input VALUES (1, 'sales/north', 1, '{"keys":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"INTEGER","size":19,"scale":0}],"measures":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"INTEGER","size":19,"scale":0},{"kind":"DECIMAL","size":38,"scale":4}],"hashed":true}', NULL, NULL);
INSERT INTO tidemark.input VALUES (2, 'sales/north', 1, '{"keys":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"INTEGER","size":19,"scale":0},{"kind":"DATE","size":0,"scale":0}],"measures":[{"kind":"INTEGER","size":19,"scale":0}],"hashed":true}', NULL, NULL);
INSERT INTO tidemark.input VALUES (3, 'sales/south', 2, '{"keys":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"INTEGER","size":19,"scale":0}],"measures":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"INTEGER","size":19,"scale":0},{"kind":"DECIMAL","size":38,"scale":4}],"hashed":true}', NULL, NULL);
INSERT INTO tidemark.input VALUES (4, 'sales/south', 2, '{"keys":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"INTEGER","size":19,"scale":0},{"kind":"DATE","size":0,"scale":0}],"measures":[{"kind":"INTEGER","size":19,"scale":0}],"hashed":true}', NULL, NULL);
INSERT INTO tidemark.input VALUES (5, 'sales/north', 3, '{"keys":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"INTEGER","size":19,"scale":0}],"measures":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"DECIMAL","size":38,"scale":4},{"kind":"INTEGER","size":19,"scale":0}],"hashed":true}', NULL, NULL);
INSERT INTO tidemark.input VALUES (6, 'sales/north', 3, '{"keys":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"DATE","size":0,"scale":0}],"measures":[{"kind":"INTEGER","size":19,"scale":0}],"hashed":true}', NULL, NULL);
INSERT INTO tidemark.input VALUES (7, 'sales/south', 4, '{"keys":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"INTEGER","size":19,"scale":0}],"measures":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"DECIMAL","size":38,"scale":4},{"kind":"INTEGER","size":19,"scale":0}],"hashed":true}', NULL, NULL);
INSERT INTO tidemark.input VALUES (8, 'sales/south', 4, '{"keys":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"DATE","size":0,"scale":0}],"measures":[{"kind":"INTEGER","size":19,"scale":0}],"hashed":true}', NULL, NULL);
INSERT INTO tidemark.pipeline VALUES ('sales/north', 'util.HWM', 2925171430872569893, 2925171430872569893, 15, '0X00000000019F35C80001', '2027-01-02T04:19:51.453 00', '2027-01-02 04:19:51.453+00', 0, 13, 3, '2027-01-02 04:19:51.535443+00');
INSERT INTO tidemark.pipeline VALUES ('sales/south', 'util.HWM', 4656960299018643710, 4656960299018643710, 16, '0X00000000019F7DF00001', '2027-01-02T04:19:51.57 00', '2027-01-02 04:19:51.57+00', 0, 14, 5, '2027-01-02 04:19:51.671118+00');
INSERT INTO tidemark.publish VALUES ('sales/north', 1, 'load', NULL, NULL, NULL, '0X00000000019AB5200001', '2027-01-02 04:19:48.5+00', '2027-01-02 04:19:49.30672+00', 0, NULL, 3, NULL, NULL, 0);
INSERT INTO tidemark.publish VALUES ('sales/south', 2, 'load', NULL, NULL, NULL, '0X00000000019AB4B00001', '2027-01-02 04:19:48.5+00', '2027-01-02 04:19:49.313326+00', 0, NULL, 4, NULL, NULL, 0);
INSERT INTO tidemark.publish VALUES ('sales/north', 3, 'close', 'fact.Daily, SaleDate before 2023-01-01', '0X00000000019DE1000001', '2027-01-02 04:19:50.183+00', '0X00000000019DE1000001', '2027-01-02 04:19:50.183+00', '2027-01-02 04:19:50.420367+00', 0, NULL, 5, NULL, NULL, 1);
INSERT INTO tidemark.publish VALUES ('sales/south', 4, 'close', 'fact.Daily, SaleDate before 2023-01-01', '0X00000000019EC8E00001', '2027-01-02 04:19:51.013+00', '0X00000000019EC8E00001', '2027-01-02 04:19:51.013+00', '2027-01-02 04:19:51.338592+00', 0, NULL, 6, NULL, NULL, 1);
INSERT INTO tidemark.publish VALUES ('sales/south', 5, 'increment', NULL, '0X00000000019EECD00001', '2027-01-02 04:19:51.23+00', '0X00000000019F1C300001', '2027-01-02 04:19:51.35+00', '2027-01-02 04:19:51.550062+00', 0, NULL, 7, NULL, NULL, 0);
INSERT INTO tidemark.schemaversion VALUES (3);
INSERT INTO tidemark.source VALUES ('sales/north', 'sales', 'north', 'jdbc:postgresql://127.0.0.1:45355/source_1?user=postgres as the default login', 0, 0);
INSERT INTO tidemark.source VALUES ('sales/south', 'sales', 'south', 'jdbc:postgresql://127.0.0.1:45355/source_3?user=postgres as the default login', 0, 0);
INSERT INTO tidemark.turn VALUES ('sales', 7);
INSERT INTO tidemark.upkeep VALUES ('sales/south', 0, NULL, '2027-01-02 04:19:48.483988+00', 0, NULL, NULL);
INSERT INTO tidemark.upkeep VALUES ('sales/north', 0, NULL, '2027-01-02 04:19:48.504388+00', 0, NULL, NULL);
INSERT INTO tidemark.writer VALUES ('sales/south', '247ee9f2-7aff-40fa-9ef0-06c8f5098cc0', 4656960299018643710, 'the generator', 'RELEASED', '2027-01-02 04:19:48.419393+00', '2027-01-02 04:19:51.563697+00', 5, 'source idle', 'Capture is running and finds no changes.', '2027-01-02 04:19:51.349827+00', 0, NULL, NULL, NULL, NULL, 0, NULL, NULL);
INSERT INTO tidemark.writer VALUES ('sales/north', '247ee9f2-7aff-40fa-9ef0-06c8f5098cc0', 2925171430872569893, 'the generator', 'RELEASED', '2027-01-02 04:19:48.466495+00', '2027-01-02 04:19:51.556414+00', 5, 'source idle', 'Capture is running and finds no changes.', '2027-01-02 04:19:51.449991+00', 0, NULL, NULL, NULL, NULL, 0, NULL, NULL);
INSERT INTO util.hwm VALUES ('north/sales_Orders', '0X00000000019F35C80001', 50);
INSERT INTO util.hwm VALUES ('north/sales_Lines', '0X00000000019F35C80001', 50);
INSERT INTO util.hwm VALUES ('south/sales_Orders', '0X00000000019F7DF00001', 4);
INSERT INTO util.hwm VALUES ('south/sales_Lines', '0X00000000019F7DF00001', 4);
SELECT pg_catalog.setval('dim.audit_auditid_seq', 5, true);
SELECT pg_catalog.setval('tidemark.archivedtable_archivedid_seq', 1, false);
SELECT pg_catalog.setval('tidemark.factabsence_absenceid_seq', 1, false);
SELECT pg_catalog.setval('tidemark.failure_failureid_seq', 1, false);
SELECT pg_catalog.setval('tidemark.resync_requestid_seq', 1, false);
ALTER TABLE ONLY dim.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (auditid);
ALTER TABLE ONLY tidemark.archivedtable
    ADD CONSTRAINT archivedtable_pkey PRIMARY KEY (archivedid);
ALTER TABLE ONLY tidemark.capture
    ADD CONSTRAINT capture_pkey PRIMARY KEY (pipeline, objectid);
ALTER TABLE ONLY tidemark.changearchive
    ADD CONSTRAINT changearchive_pkey PRIMARY KEY (pipeline, timeline, lsn, sourcetable, ordinal);
ALTER TABLE ONLY tidemark.fact
    ADD CONSTRAINT fact_pkey PRIMARY KEY (factid);
ALTER TABLE ONLY tidemark.factabsence
    ADD CONSTRAINT factabsence_pkey PRIMARY KEY (absenceid);
ALTER TABLE ONLY tidemark.factversion
    ADD CONSTRAINT factversion_pkey PRIMARY KEY (factid, version);
ALTER TABLE ONLY tidemark.failure
    ADD CONSTRAINT failure_pkey PRIMARY KEY (failureid);
ALTER TABLE ONLY tidemark.input
    ADD CONSTRAINT input_pkey PRIMARY KEY (inputid);
ALTER TABLE ONLY tidemark.pipeline
    ADD CONSTRAINT pipeline_pkey PRIMARY KEY (name);
ALTER TABLE ONLY tidemark.publish
    ADD CONSTRAINT publish_pkey PRIMARY KEY (pipeline, auditid);
ALTER TABLE ONLY tidemark.resync
    ADD CONSTRAINT resync_pkey PRIMARY KEY (requestid);
ALTER TABLE ONLY tidemark.schemaversion
    ADD CONSTRAINT schemaversion_pkey PRIMARY KEY (version);
ALTER TABLE ONLY tidemark.source
    ADD CONSTRAINT source_pkey PRIMARY KEY (feed);
ALTER TABLE ONLY tidemark.stage_1
    ADD CONSTRAINT stage_1_pkey PRIMARY KEY (run, increment, batch);
ALTER TABLE ONLY tidemark.stage_2
    ADD CONSTRAINT stage_2_pkey PRIMARY KEY (run, increment, batch);
ALTER TABLE ONLY tidemark.stage_3
    ADD CONSTRAINT stage_3_pkey PRIMARY KEY (run, increment, batch);
ALTER TABLE ONLY tidemark.stage_4
    ADD CONSTRAINT stage_4_pkey PRIMARY KEY (run, increment, batch);
ALTER TABLE ONLY tidemark.stage_5
    ADD CONSTRAINT stage_5_pkey PRIMARY KEY (run, increment, batch);
ALTER TABLE ONLY tidemark.stage_6
    ADD CONSTRAINT stage_6_pkey PRIMARY KEY (run, increment, batch);
ALTER TABLE ONLY tidemark.stage_7
    ADD CONSTRAINT stage_7_pkey PRIMARY KEY (run, increment, batch);
ALTER TABLE ONLY tidemark.stage_8
    ADD CONSTRAINT stage_8_pkey PRIMARY KEY (run, increment, batch);
ALTER TABLE ONLY tidemark.turn
    ADD CONSTRAINT turn_pkey PRIMARY KEY (pipeline);
ALTER TABLE ONLY tidemark.upkeep
    ADD CONSTRAINT upkeep_pkey PRIMARY KEY (pipeline);
ALTER TABLE ONLY tidemark.writer
    ADD CONSTRAINT writer_pkey PRIMARY KEY (pipeline, writerid);
ALTER TABLE ONLY util.hwm
    ADD CONSTRAINT hwm_pkey PRIMARY KEY (captureinstance);
CREATE INDEX daily_afterclose_auditid_idx ON fact.daily_afterclose USING brin (auditid);
CREATE INDEX daily_afterclose_source_idx ON fact.daily_afterclose USING btree (source);
CREATE INDEX daily_auditid_idx ON fact.daily USING brin (auditid);
CREATE INDEX daily_auditid_idx1 ON fact.daily USING btree (auditid);
CREATE INDEX daily_source_idx ON fact.daily USING btree (source);
CREATE INDEX orderlines_auditid_idx ON fact.orderlines USING brin (auditid);
CREATE INDEX orderlines_source_idx ON fact.orderlines USING btree (source);
CREATE INDEX tidemark_hash_b22d4e95 ON fact.daily_totals USING btree ((((hash_array_extended(ARRAY[saledate], (1)::bigint) # hash_array_extended(ARRAY[(products_of)::numeric], (2)::bigint)) # hash_array_extended(ARRAY[(rtrim((source)::text) COLLATE "C")], (3)::bigint))));
CREATE INDEX tidemark_totals_b22d4e95 ON fact.daily_totals USING btree (source, saledate, products_of);
CREATE INDEX hidden_1_1 ON tidemark.hidden_1 USING btree (keyhash, version);
CREATE INDEX hidden_1_2 ON tidemark.hidden_1 USING btree (version);
CREATE INDEX hidden_1_3 ON tidemark.hidden_1 USING btree (k0);
CREATE INDEX hidden_2_1 ON tidemark.hidden_2 USING btree (keyhash, version);
CREATE INDEX hidden_2_2 ON tidemark.hidden_2 USING btree (version);
CREATE INDEX hidden_2_3 ON tidemark.hidden_2 USING btree (k0);
CREATE INDEX hidden_3_1 ON tidemark.hidden_3 USING btree (keyhash, version);
CREATE INDEX hidden_3_2 ON tidemark.hidden_3 USING btree (version);
CREATE INDEX hidden_3_3 ON tidemark.hidden_3 USING btree (k0);
CREATE INDEX hidden_4_1 ON tidemark.hidden_4 USING btree (keyhash, version);
CREATE INDEX hidden_4_2 ON tidemark.hidden_4 USING btree (version);
CREATE INDEX hidden_4_3 ON tidemark.hidden_4 USING btree (k0);
CREATE INDEX hidden_5_1 ON tidemark.hidden_5 USING btree (keyhash, version);
CREATE INDEX hidden_5_2 ON tidemark.hidden_5 USING btree (version);
CREATE INDEX hidden_5_3 ON tidemark.hidden_5 USING btree (k0);
CREATE INDEX hidden_6_1 ON tidemark.hidden_6 USING btree (keyhash, version);
CREATE INDEX hidden_6_2 ON tidemark.hidden_6 USING btree (version);
CREATE INDEX hidden_6_3 ON tidemark.hidden_6 USING btree (k0);
CREATE INDEX hidden_7_1 ON tidemark.hidden_7 USING btree (keyhash, version);
CREATE INDEX hidden_7_2 ON tidemark.hidden_7 USING btree (version);
CREATE INDEX hidden_7_3 ON tidemark.hidden_7 USING btree (k0);
CREATE INDEX hidden_8_1 ON tidemark.hidden_8 USING btree (keyhash, version);
CREATE INDEX hidden_8_2 ON tidemark.hidden_8 USING btree (version);
CREATE INDEX hidden_8_3 ON tidemark.hidden_8 USING btree (k0);
CREATE INDEX publish_bycommittime ON tidemark.publish USING btree (pipeline, committime, auditid);
CREATE INDEX publish_byturn ON tidemark.publish USING btree (pipeline, turn);
