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
CREATE TABLE fact.bycategory (
    saledate date,
    channel text,
    category character varying(20),
    total numeric,
    lines bigint,
    auditid bigint NOT NULL
);
CREATE VIEW fact.bycategory_current AS
 SELECT t.k0 AS saledate,
    t.k1 AS channel,
    t.k2 AS category,
    t.m0 AS total,
    t.m1 AS lines
   FROM ( SELECT s.k0,
            s.k1,
            s.k2,
            sum(s.m0) AS m0,
            sum(s.m1) AS m1
           FROM ( SELECT f.saledate AS k0,
                    (rtrim(f.channel) COLLATE "C") AS k1,
                    (rtrim((f.category)::text) COLLATE "C") AS k2,
                    COALESCE(f.total, (0)::numeric) AS m0,
                    COALESCE((f.lines)::numeric, (0)::numeric) AS m1
                   FROM fact.bycategory f
                  WHERE (1 = 1)) s
          GROUP BY s.k0, s.k1, s.k2
         HAVING ((sum(s.m0) <> (0)::numeric) OR (sum(s.m1) <> (0)::numeric))) t;
CREATE FUNCTION fact.bycategory_asof(timestamp with time zone) RETURNS SETOF fact.bycategory_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT k0 AS "saledate", k1 AS "channel", k2 AS "category", m0 AS "total", m1 AS "lines" FROM (SELECT k0, k1, k2, SUM(m0) AS m0, SUM(m1) AS m1 FROM (SELECT "saledate" AS k0, RTRIM(CAST("channel" AS text)) COLLATE "C" AS k1, RTRIM(CAST("category" AS text)) COLLATE "C" AS k2, COALESCE(("total"), (0)) AS m0, COALESCE(CAST("lines" AS decimal), CAST(0 AS decimal)) AS m1 FROM "fact"."bycategory" f WHERE f."auditid" < COALESCE((SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 9223372036854775807)) s GROUP BY k0, k1, k2 HAVING SUM(m0) <> 0 OR SUM(m1) <> 0) t) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.ByCategory has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.ByCategory has not been loaded yet.'
  WHEN $1 < x.LoadedTime THEN CONCAT(E'fact.ByCategory has no history before its load at ', x.LoadedTime, '.') ELSE COALESCE((SELECT MIN(CONCAT(E'fact.ByCategory has no totals between ', b.FromTime, ', when the pipeline file left it out, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < $1 AND (b.ToTime IS NULL OR $1 < b.ToTime)), (SELECT CONCAT(E'fact.ByCategory has no totals between ', p.FromTime, ' and ', p.CommitTime, ': a resync corrected that span, as audit id ', p.AuditID, '.')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.AuditID = (SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY) AND p.Kind = 'resync' AND p.FromTime < $1)) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'ByCategory')))) IS NULL$_$;
CREATE FUNCTION fact.bycategory_asofaudit(bigint) RETURNS SETOF fact.bycategory_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT k0 AS "saledate", k1 AS "channel", k2 AS "category", m0 AS "total", m1 AS "lines" FROM (SELECT k0, k1, k2, SUM(m0) AS m0, SUM(m1) AS m1 FROM (SELECT "saledate" AS k0, RTRIM(CAST("channel" AS text)) COLLATE "C" AS k1, RTRIM(CAST("category" AS text)) COLLATE "C" AS k2, COALESCE(("total"), (0)) AS m0, COALESCE(CAST("lines" AS decimal), CAST(0 AS decimal)) AS m1 FROM "fact"."bycategory" f WHERE f."auditid" <= $1) s GROUP BY k0, k1, k2 HAVING SUM(m0) <> 0 OR SUM(m1) <> 0) t) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.ByCategory has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.ByCategory has not been loaded yet.'
  WHEN $1 < x.LoadedAuditID AND NOT EXISTS (SELECT 1 FROM "fact"."bycategory" f WHERE f."auditid" <= $1) THEN CONCAT(E'fact.ByCategory has no history before its load, audit id ', x.LoadedAuditID, '.') ELSE (SELECT MIN(CONCAT(E'fact.ByCategory has no totals between ', b.FromAuditID, ', when the pipeline file left it out, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromAuditID < $1 AND (b.ToAuditID IS NULL OR $1 < b.ToAuditID)) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'ByCategory')))) IS NULL$_$;
CREATE TABLE fact.byregion (
    channel character varying(10),
    region character varying(20),
    orders bigint,
    auditid bigint NOT NULL
);
CREATE VIEW fact.byregion_current AS
 SELECT t.k0 AS channel,
    t.k1 AS region,
    t.m0 AS orders
   FROM ( SELECT s.k0,
            s.k1,
            sum(s.m0) AS m0
           FROM ( SELECT (rtrim((f.channel)::text) COLLATE "C") AS k0,
                    (rtrim((f.region)::text) COLLATE "C") AS k1,
                    COALESCE((f.orders)::numeric, (0)::numeric) AS m0
                   FROM fact.byregion f
                  WHERE (1 = 1)) s
          GROUP BY s.k0, s.k1
         HAVING (sum(s.m0) <> (0)::numeric)) t;
CREATE FUNCTION fact.byregion_asof(timestamp with time zone) RETURNS SETOF fact.byregion_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT k0 AS "channel", k1 AS "region", m0 AS "orders" FROM (SELECT k0, k1, SUM(m0) AS m0 FROM (SELECT RTRIM(CAST("channel" AS text)) COLLATE "C" AS k0, RTRIM(CAST("region" AS text)) COLLATE "C" AS k1, COALESCE(CAST("orders" AS decimal), CAST(0 AS decimal)) AS m0 FROM "fact"."byregion" f WHERE f."auditid" < COALESCE((SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 9223372036854775807)) s GROUP BY k0, k1 HAVING SUM(m0) <> 0) t) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.ByRegion has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.ByRegion has not been loaded yet.'
  WHEN $1 < x.LoadedTime THEN CONCAT(E'fact.ByRegion has no history before its load at ', x.LoadedTime, '.') ELSE COALESCE((SELECT MIN(CONCAT(E'fact.ByRegion has no totals between ', b.FromTime, ', when the pipeline file left it out, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < $1 AND (b.ToTime IS NULL OR $1 < b.ToTime)), (SELECT CONCAT(E'fact.ByRegion has no totals between ', p.FromTime, ' and ', p.CommitTime, ': a resync corrected that span, as audit id ', p.AuditID, '.')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.AuditID = (SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY) AND p.Kind = 'resync' AND p.FromTime < $1)) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'ByRegion')))) IS NULL$_$;
CREATE FUNCTION fact.byregion_asofaudit(bigint) RETURNS SETOF fact.byregion_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT k0 AS "channel", k1 AS "region", m0 AS "orders" FROM (SELECT k0, k1, SUM(m0) AS m0 FROM (SELECT RTRIM(CAST("channel" AS text)) COLLATE "C" AS k0, RTRIM(CAST("region" AS text)) COLLATE "C" AS k1, COALESCE(CAST("orders" AS decimal), CAST(0 AS decimal)) AS m0 FROM "fact"."byregion" f WHERE f."auditid" <= $1) s GROUP BY k0, k1 HAVING SUM(m0) <> 0) t) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.ByRegion has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.ByRegion has not been loaded yet.'
  WHEN $1 < x.LoadedAuditID AND NOT EXISTS (SELECT 1 FROM "fact"."byregion" f WHERE f."auditid" <= $1) THEN CONCAT(E'fact.ByRegion has no history before its load, audit id ', x.LoadedAuditID, '.') ELSE (SELECT MIN(CONCAT(E'fact.ByRegion has no totals between ', b.FromAuditID, ', when the pipeline file left it out, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromAuditID < $1 AND (b.ToAuditID IS NULL OR $1 < b.ToAuditID)) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'ByRegion')))) IS NULL$_$;
CREATE TABLE fact.grand (
    total numeric,
    discount numeric(38,2),
    auditid bigint NOT NULL
);
CREATE VIEW fact.grand_current AS
 SELECT t.m0 AS total,
    t.m1 AS discount
   FROM ( SELECT sum(s.m0) AS m0,
            sum(s.m1) AS m1
           FROM ( SELECT COALESCE(f.total, (0)::numeric) AS m0,
                    COALESCE(f.discount, (0)::numeric) AS m1
                   FROM fact.grand f
                  WHERE (1 = 1)) s
         HAVING ((sum(s.m0) <> (0)::numeric) OR (sum(s.m1) <> (0)::numeric))) t;
CREATE FUNCTION fact.grand_asof(timestamp with time zone) RETURNS SETOF fact.grand_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT m0 AS "total", m1 AS "discount" FROM (SELECT SUM(m0) AS m0, SUM(m1) AS m1 FROM (SELECT COALESCE(("total"), (0)) AS m0, COALESCE(("discount"), (0)) AS m1 FROM "fact"."grand" f WHERE f."auditid" < COALESCE((SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 9223372036854775807)) s HAVING SUM(m0) <> 0 OR SUM(m1) <> 0) t) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.Grand has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.Grand has not been loaded yet.'
  WHEN $1 < x.LoadedTime THEN CONCAT(E'fact.Grand has no history before its load at ', x.LoadedTime, '.') ELSE COALESCE((SELECT MIN(CONCAT(E'fact.Grand has no totals between ', b.FromTime, ', when the pipeline file left it out, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < $1 AND (b.ToTime IS NULL OR $1 < b.ToTime)), (SELECT CONCAT(E'fact.Grand has no totals between ', p.FromTime, ' and ', p.CommitTime, ': a resync corrected that span, as audit id ', p.AuditID, '.')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.AuditID = (SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY) AND p.Kind = 'resync' AND p.FromTime < $1)) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'Grand')))) IS NULL$_$;
CREATE FUNCTION fact.grand_asofaudit(bigint) RETURNS SETOF fact.grand_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT m0 AS "total", m1 AS "discount" FROM (SELECT SUM(m0) AS m0, SUM(m1) AS m1 FROM (SELECT COALESCE(("total"), (0)) AS m0, COALESCE(("discount"), (0)) AS m1 FROM "fact"."grand" f WHERE f."auditid" <= $1) s HAVING SUM(m0) <> 0 OR SUM(m1) <> 0) t) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.Grand has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.Grand has not been loaded yet.'
  WHEN $1 < x.LoadedAuditID AND NOT EXISTS (SELECT 1 FROM "fact"."grand" f WHERE f."auditid" <= $1) THEN CONCAT(E'fact.Grand has no history before its load, audit id ', x.LoadedAuditID, '.') ELSE (SELECT MIN(CONCAT(E'fact.Grand has no totals between ', b.FromAuditID, ', when the pipeline file left it out, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromAuditID < $1 AND (b.ToAuditID IS NULL OR $1 < b.ToAuditID)) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'Grand')))) IS NULL$_$;
CREATE TABLE fact.refunded (
    productid integer,
    amount numeric(38,4),
    auditid bigint NOT NULL
);
CREATE VIEW fact.refunded_current AS
 SELECT t.k0 AS productid,
    t.m0 AS amount
   FROM ( SELECT s.k0,
            sum(s.m0) AS m0
           FROM ( SELECT f.productid AS k0,
                    COALESCE(f.amount, (0)::numeric) AS m0
                   FROM fact.refunded f
                  WHERE (1 = 1)) s
          GROUP BY s.k0
         HAVING (sum(s.m0) <> (0)::numeric)) t;
CREATE FUNCTION fact.refunded_asof(timestamp with time zone) RETURNS SETOF fact.refunded_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT k0 AS "productid", m0 AS "amount" FROM (SELECT k0, SUM(m0) AS m0 FROM (SELECT "productid" AS k0, COALESCE(("amount"), (0)) AS m0 FROM "fact"."refunded" f WHERE f."auditid" < COALESCE((SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 9223372036854775807)) s GROUP BY k0 HAVING SUM(m0) <> 0) t) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.Refunded has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.Refunded has not been loaded yet.'
  WHEN $1 < x.LoadedTime THEN CONCAT(E'fact.Refunded has no history before its load at ', x.LoadedTime, '.') ELSE COALESCE((SELECT MIN(CONCAT(E'fact.Refunded has no totals between ', b.FromTime, ', when the pipeline file left it out, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < $1 AND (b.ToTime IS NULL OR $1 < b.ToTime)), (SELECT CONCAT(E'fact.Refunded has no totals between ', p.FromTime, ' and ', p.CommitTime, ': a resync corrected that span, as audit id ', p.AuditID, '.')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.AuditID = (SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY) AND p.Kind = 'resync' AND p.FromTime < $1)) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'Refunded')))) IS NULL$_$;
CREATE FUNCTION fact.refunded_asofaudit(bigint) RETURNS SETOF fact.refunded_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT k0 AS "productid", m0 AS "amount" FROM (SELECT k0, SUM(m0) AS m0 FROM (SELECT "productid" AS k0, COALESCE(("amount"), (0)) AS m0 FROM "fact"."refunded" f WHERE f."auditid" <= $1) s GROUP BY k0 HAVING SUM(m0) <> 0) t) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.Refunded has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.Refunded has not been loaded yet.'
  WHEN $1 < x.LoadedAuditID AND NOT EXISTS (SELECT 1 FROM "fact"."refunded" f WHERE f."auditid" <= $1) THEN CONCAT(E'fact.Refunded has no history before its load, audit id ', x.LoadedAuditID, '.') ELSE (SELECT MIN(CONCAT(E'fact.Refunded has no totals between ', b.FromAuditID, ', when the pipeline file left it out, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromAuditID < $1 AND (b.ToAuditID IS NULL OR $1 < b.ToAuditID)) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'Refunded')))) IS NULL$_$;
CREATE TABLE fact.shipped (
    shipdate date,
    productid integer,
    total numeric,
    net numeric(38,4),
    lines bigint,
    auditid bigint NOT NULL
);
CREATE VIEW fact.shipped_current AS
 SELECT t.k0 AS shipdate,
    t.k1 AS productid,
    t.m0 AS total,
    t.m1 AS net,
    t.m2 AS lines
   FROM ( SELECT s.k0,
            s.k1,
            sum(s.m0) AS m0,
            sum(s.m1) AS m1,
            sum(s.m2) AS m2
           FROM ( SELECT f.shipdate AS k0,
                    f.productid AS k1,
                    COALESCE(f.total, (0)::numeric) AS m0,
                    COALESCE(f.net, (0)::numeric) AS m1,
                    COALESCE((f.lines)::numeric, (0)::numeric) AS m2
                   FROM fact.shipped f
                  WHERE (1 = 1)) s
          GROUP BY s.k0, s.k1
         HAVING ((sum(s.m0) <> (0)::numeric) OR (sum(s.m1) <> (0)::numeric) OR (sum(s.m2) <> (0)::numeric))) t;
CREATE FUNCTION fact.shipped_asof(timestamp with time zone) RETURNS SETOF fact.shipped_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT k0 AS "shipdate", k1 AS "productid", m0 AS "total", m1 AS "net", m2 AS "lines" FROM (SELECT k0, k1, SUM(m0) AS m0, SUM(m1) AS m1, SUM(m2) AS m2 FROM (SELECT "shipdate" AS k0, "productid" AS k1, COALESCE(("total"), (0)) AS m0, COALESCE(("net"), (0)) AS m1, COALESCE(CAST("lines" AS decimal), CAST(0 AS decimal)) AS m2 FROM "fact"."shipped" f WHERE f."auditid" < COALESCE((SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 9223372036854775807)) s GROUP BY k0, k1 HAVING SUM(m0) <> 0 OR SUM(m1) <> 0 OR SUM(m2) <> 0) t) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.Shipped has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.Shipped has not been loaded yet.'
  WHEN $1 < x.LoadedTime THEN CONCAT(E'fact.Shipped has no history before its load at ', x.LoadedTime, '.') ELSE COALESCE((SELECT MIN(CONCAT(E'fact.Shipped has no totals between ', b.FromTime, ', when the pipeline file left it out, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < $1 AND (b.ToTime IS NULL OR $1 < b.ToTime)), (SELECT CONCAT(E'fact.Shipped has no totals between ', p.FromTime, ' and ', p.CommitTime, ': a resync corrected that span, as audit id ', p.AuditID, '.')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.AuditID = (SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY) AND p.Kind = 'resync' AND p.FromTime < $1)) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'Shipped')))) IS NULL$_$;
CREATE FUNCTION fact.shipped_asofaudit(bigint) RETURNS SETOF fact.shipped_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT k0 AS "shipdate", k1 AS "productid", m0 AS "total", m1 AS "net", m2 AS "lines" FROM (SELECT k0, k1, SUM(m0) AS m0, SUM(m1) AS m1, SUM(m2) AS m2 FROM (SELECT "shipdate" AS k0, "productid" AS k1, COALESCE(("total"), (0)) AS m0, COALESCE(("net"), (0)) AS m1, COALESCE(CAST("lines" AS decimal), CAST(0 AS decimal)) AS m2 FROM "fact"."shipped" f WHERE f."auditid" <= $1) s GROUP BY k0, k1 HAVING SUM(m0) <> 0 OR SUM(m1) <> 0 OR SUM(m2) <> 0) t) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.Shipped has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.Shipped has not been loaded yet.'
  WHEN $1 < x.LoadedAuditID AND NOT EXISTS (SELECT 1 FROM "fact"."shipped" f WHERE f."auditid" <= $1) THEN CONCAT(E'fact.Shipped has no history before its load, audit id ', x.LoadedAuditID, '.') ELSE (SELECT MIN(CONCAT(E'fact.Shipped has no totals between ', b.FromAuditID, ', when the pipeline file left it out, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromAuditID < $1 AND (b.ToAuditID IS NULL OR $1 < b.ToAuditID)) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'Shipped')))) IS NULL$_$;
CREATE FUNCTION tidemark.refuse(message text) RETURNS integer
    LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE
    AS $$
BEGIN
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
CREATE TABLE tidemark.fact (
    factid integer NOT NULL,
    pipeline character varying(300) NOT NULL,
    tableschema character varying(300) NOT NULL,
    tablename character varying(300) NOT NULL,
    definition text NOT NULL,
    state character varying(20) NOT NULL,
    loadedtime timestamp with time zone,
    loadedauditid bigint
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
 SELECT p.name AS pipeline,
        CASE
            WHEN (((w.state)::text = 'ACTIVE'::text) AND ((EXTRACT(epoch FROM (clock_timestamp() - w.heartbeat)))::integer < w.timeoutseconds)) THEN w.verdict
            ELSE 'job down'::character varying
        END AS verdict,
    w.currentasof,
    (EXTRACT(epoch FROM (clock_timestamp() - w.currentasof)))::integer AS lagseconds,
    p.marklsn,
    p.marktime,
    p.publishedat,
    w.heartbeat
   FROM (tidemark.pipeline p
     LEFT JOIN tidemark.writer w ON ((((w.pipeline)::text = (p.name)::text) AND ((w.state)::text <> 'DISPLACED'::text))));
CREATE TABLE tidemark.hidden_4 (
    k0 bigint,
    k1 bigint,
    keyhash bigint,
    m0 numeric,
    m1 bigint,
    version bigint NOT NULL
);
CREATE TABLE tidemark.hidden_5 (
    k0 bigint,
    k1 date,
    k2 text COLLATE pg_catalog."C",
    keyhash bigint,
    m0 bigint,
    version bigint NOT NULL
);
CREATE TABLE tidemark.hidden_6 (
    k0 bigint,
    k1 character varying(450) COLLATE pg_catalog."C",
    keyhash bigint,
    m0 bigint,
    version bigint NOT NULL
);
CREATE TABLE tidemark.hidden_7 (
    k0 character varying(450) COLLATE pg_catalog."C",
    k1 character varying(450) COLLATE pg_catalog."C",
    keyhash bigint,
    m0 bigint,
    version bigint NOT NULL
);
CREATE TABLE tidemark.hidden_8 (
    k0 character varying(450) COLLATE pg_catalog."C",
    k1 character varying(450) COLLATE pg_catalog."C",
    keyhash bigint,
    m0 bigint,
    version bigint NOT NULL
);
CREATE TABLE tidemark.input (
    inputid integer NOT NULL,
    pipeline character varying(300) NOT NULL,
    factid integer,
    layout text NOT NULL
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
    publishedat timestamp with time zone NOT NULL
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
    progress text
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
    k0 date[],
    k1 bigint[],
    m0 numeric[],
    m1 numeric[],
    m2 bigint[]
);
ALTER TABLE ONLY tidemark.stage_1 ALTER COLUMN k0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_1 ALTER COLUMN k1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_1 ALTER COLUMN m0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_1 ALTER COLUMN m1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_1 ALTER COLUMN m2 SET STORAGE EXTERNAL;
CREATE TABLE tidemark.stage_2 (
    run bigint NOT NULL,
    increment bigint NOT NULL,
    batch bigint NOT NULL,
    batchrows integer NOT NULL,
    m0 numeric[],
    m1 numeric[]
);
ALTER TABLE ONLY tidemark.stage_2 ALTER COLUMN m0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_2 ALTER COLUMN m1 SET STORAGE EXTERNAL;
CREATE TABLE tidemark.stage_3 (
    run bigint NOT NULL,
    increment bigint NOT NULL,
    batch bigint NOT NULL,
    batchrows integer NOT NULL,
    k0 bigint[],
    m0 numeric[]
);
ALTER TABLE ONLY tidemark.stage_3 ALTER COLUMN k0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_3 ALTER COLUMN m0 SET STORAGE EXTERNAL;
CREATE TABLE tidemark.stage_4 (
    run bigint NOT NULL,
    increment bigint NOT NULL,
    batch bigint NOT NULL,
    batchrows integer NOT NULL,
    k0 bigint[],
    k1 bigint[],
    keyhash bigint[],
    m0 numeric[],
    m1 bigint[]
);
ALTER TABLE ONLY tidemark.stage_4 ALTER COLUMN k0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_4 ALTER COLUMN k1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_4 ALTER COLUMN keyhash SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_4 ALTER COLUMN m0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_4 ALTER COLUMN m1 SET STORAGE EXTERNAL;
CREATE TABLE tidemark.stage_5 (
    run bigint NOT NULL,
    increment bigint NOT NULL,
    batch bigint NOT NULL,
    batchrows integer NOT NULL,
    k0 bigint[],
    k1 date[],
    k2 text[],
    keyhash bigint[],
    m0 bigint[]
);
ALTER TABLE ONLY tidemark.stage_5 ALTER COLUMN k0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_5 ALTER COLUMN k1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_5 ALTER COLUMN k2 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_5 ALTER COLUMN keyhash SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_5 ALTER COLUMN m0 SET STORAGE EXTERNAL;
CREATE TABLE tidemark.stage_6 (
    run bigint NOT NULL,
    increment bigint NOT NULL,
    batch bigint NOT NULL,
    batchrows integer NOT NULL,
    k0 bigint[],
    k1 character varying[],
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
    k0 character varying[],
    k1 character varying[],
    keyhash bigint[],
    m0 bigint[]
);
ALTER TABLE ONLY tidemark.stage_7 ALTER COLUMN k0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_7 ALTER COLUMN k1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_7 ALTER COLUMN keyhash SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_7 ALTER COLUMN m0 SET STORAGE EXTERNAL;
CREATE TABLE tidemark.stage_8 (
    run bigint NOT NULL,
    increment bigint NOT NULL,
    batch bigint NOT NULL,
    batchrows integer NOT NULL,
    k0 character varying[],
    k1 character varying[],
    keyhash bigint[],
    m0 bigint[]
);
ALTER TABLE ONLY tidemark.stage_8 ALTER COLUMN k0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_8 ALTER COLUMN k1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_8 ALTER COLUMN keyhash SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_8 ALTER COLUMN m0 SET STORAGE EXTERNAL;
CREATE TABLE util.hwm (
    captureinstance character varying(300) NOT NULL,
    maxlsn character varying(42) NOT NULL,
    numrecords bigint NOT NULL
);
INSERT INTO dim.audit VALUES (1, '2026-12-31 12:51:32.345902+00', 31);
INSERT INTO dim.audit VALUES (2, '2026-12-31 12:51:36.073201+00', 27);
INSERT INTO dim.audit VALUES (3, '2026-12-31 12:51:38.413265+00', 15);
INSERT INTO fact.bycategory VALUES ('2023-01-15', 'STORE', 'Bikes', 36.3636, 1, 1);
INSERT INTO fact.bycategory VALUES ('2023-07-15', 'WEB', 'Bikes', 16.1616, 1, 1);
INSERT INTO fact.bycategory VALUES ('2022-09-15', 'STORE', 'Bikes', 0.0000, 1, 1);
INSERT INTO fact.bycategory VALUES ('2023-01-15', 'STORE', NULL, 0.0000, 1, 1);
INSERT INTO fact.bycategory VALUES ('2022-09-15', 'STORE', NULL, 6.0606, 1, 1);
INSERT INTO fact.bycategory VALUES ('2023-05-15', 'STORE', 'Bikes', 39.3939, 1, 1);
INSERT INTO fact.bycategory VALUES ('2022-11-15', 'WEB', 'Bikes', 24.2424, 1, 1);
INSERT INTO fact.bycategory VALUES ('2022-05-15', 'STORE', NULL, 4.0404, 1, 1);
INSERT INTO fact.bycategory VALUES ('2022-07-15', 'WEB', 'Bikes', 16.1616, 1, 1);
INSERT INTO fact.bycategory VALUES ('2023-05-15', 'STORE', NULL, 56.5656, 1, 1);
INSERT INTO fact.bycategory VALUES ('2022-05-15', 'STORE', 'Bikes', 1.0101, 1, 1);
INSERT INTO fact.bycategory VALUES ('2022-09-15', 'STORE', NULL, 1.0000, 0, 2);
INSERT INTO fact.bycategory VALUES ('2023-01-15', 'STORE', 'Parts', 36.3636, 1, 2);
INSERT INTO fact.bycategory VALUES ('2022-05-15', 'STORE', 'Bikes', -1.0101, -1, 2);
INSERT INTO fact.bycategory VALUES ('2022-07-15', 'WEB', 'Bikes', -16.1616, -1, 2);
INSERT INTO fact.bycategory VALUES ('2022-09-15', 'STORE', 'Parts', 0.0000, 1, 2);
INSERT INTO fact.bycategory VALUES ('2023-07-15', 'WEB', 'Bikes', 1.0000, 0, 2);
INSERT INTO fact.bycategory VALUES ('2023-05-15', 'STORE', 'Parts', 39.3939, 1, 2);
INSERT INTO fact.bycategory VALUES ('2022-11-15', 'WEB', 'Bikes', 3.0000, 0, 2);
INSERT INTO fact.bycategory VALUES ('2022-05-15', 'STORE', 'Parts', 1.0101, 1, 2);
INSERT INTO fact.bycategory VALUES ('2022-09-15', 'STORE', 'Bikes', 0.0000, -1, 2);
INSERT INTO fact.bycategory VALUES ('2022-05-15', 'STORE', NULL, 2.0000, 0, 2);
INSERT INTO fact.bycategory VALUES ('2023-05-15', 'STORE', 'Bikes', -39.3939, -1, 2);
INSERT INTO fact.bycategory VALUES ('2023-01-15', 'STORE', 'Bikes', -36.3636, -1, 2);
INSERT INTO fact.bycategory VALUES ('2023-05-15', 'STORE', NULL, 4.0000, 0, 2);
INSERT INTO fact.bycategory VALUES ('2022-05-15', 'STORE', 'Parts', 2.0202, 0, 3);
INSERT INTO fact.bycategory VALUES ('2022-09-15', 'PHONE', 'Parts', 0.0000, 1, 3);
INSERT INTO fact.bycategory VALUES ('2022-09-15', 'PHONE', NULL, 7.0606, 1, 3);
INSERT INTO fact.bycategory VALUES ('2022-09-15', 'STORE', 'Parts', 0.0000, -1, 3);
INSERT INTO fact.bycategory VALUES ('2022-09-15', 'STORE', NULL, -7.0606, -1, 3);
INSERT INTO fact.bycategory VALUES ('2023-05-15', 'PHONE', 'Parts', 39.3939, 1, 3);
INSERT INTO fact.bycategory VALUES ('2023-05-15', 'PHONE', NULL, 90.8484, 1, 3);
INSERT INTO fact.bycategory VALUES ('2023-05-15', 'STORE', 'Parts', -39.3939, -1, 3);
INSERT INTO fact.bycategory VALUES ('2023-05-15', 'STORE', NULL, -60.5656, -1, 3);
INSERT INTO fact.byregion VALUES ('web', 'North', 2, 1);
INSERT INTO fact.byregion VALUES ('web', NULL, 2, 1);
INSERT INTO fact.byregion VALUES ('store', 'South', 2, 1);
INSERT INTO fact.byregion VALUES ('store', 'South', -2, 2);
INSERT INTO fact.byregion VALUES ('store', 'West', 2, 2);
INSERT INTO fact.byregion VALUES ('phone', 'North', 2, 3);
INSERT INTO fact.grand VALUES (347.4744, 0.90, 1);
INSERT INTO fact.grand VALUES (10.9091, 0.00, 2);
INSERT INTO fact.grand VALUES (46.4444, 0.00, 3);
INSERT INTO fact.refunded VALUES (0, 5.0000, 1);
INSERT INTO fact.refunded VALUES (2, 9.9900, 2);
INSERT INTO fact.refunded VALUES (1, 7.0000, 3);
INSERT INTO fact.shipped VALUES ('2022-12-11', 3, 14.1414, 13.4343, 1, 1);
INSERT INTO fact.shipped VALUES ('2022-12-31', 1, 36.3636, 0.0000, 1, 1);
INSERT INTO fact.shipped VALUES ('2023-03-01', 2, 54.5454, 0.0000, 1, 1);
INSERT INTO fact.shipped VALUES ('2022-11-01', 1, 1.0101, 0.9596, 1, 1);
INSERT INTO fact.shipped VALUES ('2023-02-09', 1, 34.3434, 30.9091, 1, 1);
INSERT INTO fact.shipped VALUES ('2023-01-20', 2, 56.5656, 50.9090, 1, 1);
INSERT INTO fact.shipped VALUES ('2022-11-21', 0, 16.1616, 15.3535, 1, 1);
INSERT INTO fact.shipped VALUES ('2023-01-20', 0, 24.2424, 0.0000, 1, 1);
INSERT INTO fact.shipped VALUES ('2022-12-11', 0, 24.2424, 21.8182, 1, 1);
INSERT INTO fact.shipped VALUES ('2022-11-21', 3, 9.0909, 0.0000, 1, 1);
INSERT INTO fact.shipped VALUES ('2022-12-11', 2, 6.0606, 0.0000, 1, 1);
INSERT INTO fact.shipped VALUES ('2022-12-31', 3, 11.1111, 10.0000, 1, 1);
INSERT INTO fact.shipped VALUES ('2023-02-09', 0, 16.1616, 15.3535, 1, 1);
INSERT INTO fact.shipped VALUES ('2023-01-20', 1, 39.3939, 37.4242, 1, 1);
INSERT INTO fact.shipped VALUES ('2022-11-01', 2, 4.0404, 3.6364, 1, 1);
INSERT INTO fact.shipped VALUES ('2022-11-21', 0, 4.0000, 3.8000, 0, 2);
INSERT INTO fact.shipped VALUES ('2022-12-11', 0, 3.0000, 2.7000, 0, 2);
INSERT INTO fact.shipped VALUES ('2023-02-09', 0, 1.0000, 0.9500, 0, 2);
INSERT INTO fact.shipped VALUES ('2023-01-20', 0, 2.0000, 0.0000, 0, 2);
INSERT INTO fact.shipped VALUES ('2023-03-01', 2, 3.0000, 0.0000, 0, 2);
INSERT INTO fact.shipped VALUES ('2022-12-11', 2, 1.0000, 0.0000, 0, 2);
INSERT INTO fact.shipped VALUES ('2022-11-21', 3, -9.0909, 0.0000, -1, 2);
INSERT INTO fact.shipped VALUES ('2022-11-01', 2, 2.0000, 1.8000, 0, 2);
INSERT INTO fact.shipped VALUES ('2023-01-20', 2, 4.0000, 3.6000, 0, 2);
INSERT INTO fact.shipped VALUES ('2023-01-20', 2, 30.2828, 27.2546, 0, 3);
INSERT INTO fact.shipped VALUES ('2022-12-11', 3, 14.1414, 13.4344, 0, 3);
INSERT INTO fact.shipped VALUES ('2022-11-01', 1, 2.0202, 1.9192, 0, 3);
INSERT INTO tidemark.capture VALUES ('sales', 'shop', 'Orders', 16833, 'shop_Orders', 16924, '2026-12-31T12:49:30.723');
INSERT INTO tidemark.capture VALUES ('sales', 'shop', 'Lines', 16838, 'shop_Lines', 16935, '2026-12-31T12:49:30.9');
INSERT INTO tidemark.capture VALUES ('sales', 'shop', 'Customers', 16823, 'shop_Customers', 16902, '2026-12-31T12:49:30.163');
INSERT INTO tidemark.capture VALUES ('sales', 'shop', 'Refunds', 16844, 'shop_Refunds', 16946, '2026-12-31T12:49:31.21');
INSERT INTO tidemark.capture VALUES ('sales', 'shop', 'Products', 16828, 'shop_Products', 16913, '2026-12-31T12:49:30.43');
INSERT INTO tidemark.fact VALUES (1, 'sales', 'fact', 'Shipped', '{"table":{"schema":"fact","name":"Shipped"},"inputs":[{"source":{"schema":"shop","name":"Lines"},"where":"[quantity] <> 0","joinKeys":[],"dimensions":[{"name":"ShipDate","expression":"[shipdate]","type":{"kind":"DATE","size":0,"scale":0}},{"name":"ProductID","expression":"[productid]","type":{"kind":"INTEGER","size":10,"scale":0}}],"measures":[{"name":"Total","expression":"[quantity] * [price]","type":{"kind":"DECIMAL","size":0,"scale":0}},{"name":"Net","expression":"cast ( [quantity] * [price] * ( 1 - [discount] ) as decimal ( 19 , 4 ) )","type":{"kind":"DECIMAL","size":19,"scale":4}},{"name":"Lines","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"discount","type":{"kind":"DECIMAL","size":5,"scale":2},"nullable":true,"unicode":false},{"name":"price","type":{"kind":"DECIMAL","size":19,"scale":4},"nullable":true,"unicode":false},{"name":"productid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"quantity","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"shipdate","type":{"kind":"DATE","size":0,"scale":0},"nullable":true,"unicode":false}]}]}', 'LIVE', '2026-12-31 12:51:28.027+00', 1);
INSERT INTO tidemark.fact VALUES (2, 'sales', 'fact', 'Grand', '{"table":{"schema":"fact","name":"Grand"},"inputs":[{"source":{"schema":"shop","name":"Lines"},"where":"","joinKeys":[],"dimensions":[],"measures":[{"name":"Total","expression":"[quantity] * [price]","type":{"kind":"DECIMAL","size":0,"scale":0}},{"name":"Discount","expression":"[discount]","type":{"kind":"DECIMAL","size":5,"scale":2}}],"columns":[{"name":"discount","type":{"kind":"DECIMAL","size":5,"scale":2},"nullable":true,"unicode":false},{"name":"price","type":{"kind":"DECIMAL","size":19,"scale":4},"nullable":true,"unicode":false},{"name":"quantity","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false}]}]}', 'LIVE', '2026-12-31 12:51:28.027+00', 1);
INSERT INTO tidemark.fact VALUES (3, 'sales', 'fact', 'Refunded', '{"table":{"schema":"fact","name":"Refunded"},"inputs":[{"source":{"schema":"shop","name":"Refunds"},"where":"","joinKeys":[],"dimensions":[{"name":"ProductID","expression":"[productid]","type":{"kind":"INTEGER","size":10,"scale":0}}],"measures":[{"name":"Amount","expression":"[amount]","type":{"kind":"DECIMAL","size":19,"scale":4}}],"columns":[{"name":"amount","type":{"kind":"DECIMAL","size":19,"scale":4},"nullable":true,"unicode":false},{"name":"productid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false}]}]}', 'LIVE', '2026-12-31 12:51:28.027+00', 1);
INSERT INTO tidemark.fact VALUES (4, 'sales', 'fact', 'ByCategory', '{"table":{"schema":"fact","name":"ByCategory"},"inputs":[{"source":{"schema":"shop","name":"Lines"},"where":"","joinKeys":[{"name":"OrderID","expression":"[orderid]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"ProductID","expression":"[productid]","type":{"kind":"INTEGER","size":10,"scale":0}}],"dimensions":[],"measures":[{"name":"Total","expression":"[quantity] * [price]","type":{"kind":"DECIMAL","size":0,"scale":0}},{"name":"Lines","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"orderid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"price","type":{"kind":"DECIMAL","size":19,"scale":4},"nullable":true,"unicode":false},{"name":"productid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"quantity","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false}]},{"source":{"schema":"shop","name":"Orders"},"where":"[status] <> 6","joinKeys":[{"name":"OrderID","expression":"[orderid]","type":{"kind":"INTEGER","size":10,"scale":0}}],"dimensions":[{"name":"SaleDate","expression":"cast ( [orderdate] as date )","type":{"kind":"DATE","size":0,"scale":0}},{"name":"Channel","expression":"upper ( [channel] )","type":{"kind":"TEXT","size":0,"scale":0}}],"measures":[{"name":"rows","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"channel","type":{"kind":"TEXT","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"orderdate","type":{"kind":"TIMESTAMP","size":0,"scale":6},"nullable":true,"unicode":false},{"name":"orderid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":false,"unicode":false},{"name":"status","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false}]},{"source":{"schema":"shop","name":"Products"},"where":"","joinKeys":[{"name":"ID","expression":"[id]","type":{"kind":"INTEGER","size":10,"scale":0}}],"dimensions":[{"name":"Category","expression":"[category]","type":{"kind":"TEXT","size":20,"scale":0}}],"measures":[{"name":"rows","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"category","type":{"kind":"TEXT","size":20,"scale":0},"nullable":true,"unicode":false},{"name":"id","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":false,"unicode":false}]}]}', 'LIVE', '2026-12-31 12:51:28.027+00', 1);
INSERT INTO tidemark.fact VALUES (5, 'sales', 'fact', 'ByRegion', '{"table":{"schema":"fact","name":"ByRegion"},"inputs":[{"source":{"schema":"shop","name":"Orders"},"where":"","joinKeys":[{"name":"Customer","expression":"[customer]","type":{"kind":"TEXT","size":10,"scale":0}}],"dimensions":[{"name":"Channel","expression":"[channel]","type":{"kind":"TEXT","size":10,"scale":0}}],"measures":[{"name":"Orders","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"channel","type":{"kind":"TEXT","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"customer","type":{"kind":"TEXT","size":10,"scale":0},"nullable":true,"unicode":false}]},{"source":{"schema":"shop","name":"Customers"},"where":"","joinKeys":[{"name":"Code","expression":"[code]","type":{"kind":"TEXT","size":10,"scale":0}}],"dimensions":[{"name":"Region","expression":"[region]","type":{"kind":"TEXT","size":20,"scale":0}}],"measures":[{"name":"rows","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"code","type":{"kind":"TEXT","size":10,"scale":0},"nullable":false,"unicode":false},{"name":"region","type":{"kind":"TEXT","size":20,"scale":0},"nullable":true,"unicode":false}]}]}', 'LIVE', '2026-12-31 12:51:28.027+00', 1);
INSERT INTO tidemark.hidden_4 VALUES (3, 1, -1877251570, 0.0000, 1, 2);
INSERT INTO tidemark.hidden_4 VALUES (5, 2, 862350790, 0.0000, 1, 2);
INSERT INTO tidemark.hidden_4 VALUES (5, 1, 540450354, 36.3636, 1, 2);
INSERT INTO tidemark.hidden_4 VALUES (8, 3, 1877740521, 0.0000, 1, 2);
INSERT INTO tidemark.hidden_4 VALUES (9, 1, 1166082235, 34.3434, 1, 2);
INSERT INTO tidemark.hidden_4 VALUES (7, 1, -1284104311, 39.3939, 1, 2);
INSERT INTO tidemark.hidden_4 VALUES (6, 3, -1726278437, 11.1111, 1, 2);
INSERT INTO tidemark.hidden_4 VALUES (1, 2, 269162561, 6.0404, 1, 15);
INSERT INTO tidemark.hidden_4 VALUES (2, 0, -1457089880, 20.1616, 1, 15);
INSERT INTO tidemark.hidden_4 VALUES (3, 2, -2092197382, 7.0606, 1, 15);
INSERT INTO tidemark.hidden_4 VALUES (4, 0, 420177556, 27.2424, 1, 15);
INSERT INTO tidemark.hidden_4 VALUES (6, 0, -1974737105, 26.2424, 1, 15);
INSERT INTO tidemark.hidden_4 VALUES (8, 0, 2092759069, 17.1616, 1, 15);
INSERT INTO tidemark.hidden_4 VALUES (9, 2, 1456599887, 57.5454, 1, 15);
INSERT INTO tidemark.hidden_4 VALUES (1, 1, 56355765, 3.0303, 1, 23);
INSERT INTO tidemark.hidden_4 VALUES (4, 3, 173774176, 28.2828, 1, 23);
INSERT INTO tidemark.hidden_4 VALUES (7, 2, -1608061827, 90.8484, 1, 23);
INSERT INTO tidemark.hidden_5 VALUES (4, '2022-11-15', 'WEB', -1741398196, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (1, '2022-05-15', 'STORE', -1623952923, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (8, '2023-07-15', 'WEB', -1770955221, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (5, '2023-01-15', 'STORE', 630308649, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (7, '2023-05-15', 'PHONE', -650535445, 1, 22);
INSERT INTO tidemark.hidden_5 VALUES (3, '2022-09-15', 'PHONE', -1444410516, 1, 22);
INSERT INTO tidemark.hidden_6 VALUES (0, 'Bikes', -411934624, 1, 2);
INSERT INTO tidemark.hidden_6 VALUES (2, NULL, 1473790270, 1, 2);
INSERT INTO tidemark.hidden_6 VALUES (1, 'Parts', -1198329333, 1, 14);
INSERT INTO tidemark.hidden_7 VALUES ('cy', 'web', -1495358046, 2, 2);
INSERT INTO tidemark.hidden_7 VALUES ('ann', 'web', -778398006, 2, 2);
INSERT INTO tidemark.hidden_7 VALUES ('bob', 'store', 322166942, 2, 2);
INSERT INTO tidemark.hidden_7 VALUES ('ann', 'phone', 1233070866, 2, 22);
INSERT INTO tidemark.hidden_8 VALUES ('ann', 'North', -668658166, 1, 2);
INSERT INTO tidemark.hidden_8 VALUES ('cy', NULL, -273537136, 1, 2);
INSERT INTO tidemark.hidden_8 VALUES ('bob', 'West', -1096719864, 1, 14);
INSERT INTO tidemark.input VALUES (1, 'sales', 1, '{"keys":[{"kind":"DATE","size":0,"scale":0},{"kind":"INTEGER","size":19,"scale":0}],"measures":[{"kind":"DECIMAL","size":0,"scale":0},{"kind":"DECIMAL","size":38,"scale":4},{"kind":"INTEGER","size":19,"scale":0}],"hashed":false}');
INSERT INTO tidemark.input VALUES (2, 'sales', 2, '{"keys":[],"measures":[{"kind":"DECIMAL","size":0,"scale":0},{"kind":"DECIMAL","size":38,"scale":2}],"hashed":false}');
INSERT INTO tidemark.input VALUES (3, 'sales', 3, '{"keys":[{"kind":"INTEGER","size":19,"scale":0}],"measures":[{"kind":"DECIMAL","size":38,"scale":4}],"hashed":false}');
INSERT INTO tidemark.input VALUES (4, 'sales', 4, '{"keys":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"INTEGER","size":19,"scale":0}],"measures":[{"kind":"DECIMAL","size":0,"scale":0},{"kind":"INTEGER","size":19,"scale":0}],"hashed":true}');
INSERT INTO tidemark.input VALUES (5, 'sales', 4, '{"keys":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"DATE","size":0,"scale":0},{"kind":"TEXT","size":0,"scale":0}],"measures":[{"kind":"INTEGER","size":19,"scale":0}],"hashed":true}');
INSERT INTO tidemark.input VALUES (6, 'sales', 4, '{"keys":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"TEXT","size":450,"scale":0}],"measures":[{"kind":"INTEGER","size":19,"scale":0}],"hashed":true}');
INSERT INTO tidemark.input VALUES (7, 'sales', 5, '{"keys":[{"kind":"TEXT","size":450,"scale":0},{"kind":"TEXT","size":450,"scale":0}],"measures":[{"kind":"INTEGER","size":19,"scale":0}],"hashed":true}');
INSERT INTO tidemark.input VALUES (8, 'sales', 5, '{"keys":[{"kind":"TEXT","size":450,"scale":0},{"kind":"TEXT","size":450,"scale":0}],"measures":[{"kind":"INTEGER","size":19,"scale":0}],"hashed":true}');
INSERT INTO tidemark.pipeline VALUES ('sales', 'util.HWM', 6765091884632649276, 6765091884632649276, 106, '0X00000000019A75000001', '2026-12-31T12:52:17.703 00', '2026-12-31 12:52:17.703+00', 0, 91, 3, '2026-12-31 12:52:18.139054+00');
INSERT INTO tidemark.publish VALUES ('sales', 1, 'load', NULL, NULL, NULL, '0X00000000019555180001', '2026-12-31 12:51:28.027+00', '2026-12-31 12:51:33.174464+00');
INSERT INTO tidemark.publish VALUES ('sales', 2, 'increment', NULL, '0X0000000001963DC00001', '2026-12-31 12:51:34.543+00', '0X00000000019654F80001', '2026-12-31 12:51:35.06+00', '2026-12-31 12:51:36.618058+00');
INSERT INTO tidemark.publish VALUES ('sales', 3, 'increment', NULL, '0X000000000196C7580001', '2026-12-31 12:51:36.883+00', '0X000000000196E0880001', '2026-12-31 12:51:37.41+00', '2026-12-31 12:51:38.68591+00');
INSERT INTO tidemark.schemaversion VALUES (1);
INSERT INTO tidemark.writer VALUES ('sales', '517fd7a8-0d43-4a64-8213-83a1960fc6e3', 6765091884632649276, 'the generator', 'RELEASED', '2026-12-31 12:51:24.981684+00', '2026-12-31 12:52:17.689153+00', 5, 'source idle', 'Capture is running and finds no changes.', '2026-12-31 12:52:17.046228+00', 0, NULL, NULL, NULL, NULL, 0, NULL, NULL);
INSERT INTO util.hwm VALUES ('shop_Customers', '0X00000000019A75000001', 15);
INSERT INTO util.hwm VALUES ('shop_Products', '0X00000000019A75000001', 15);
INSERT INTO util.hwm VALUES ('shop_Orders', '0X00000000019A75000001', 15);
INSERT INTO util.hwm VALUES ('shop_Lines', '0X00000000019A75000001', 15);
INSERT INTO util.hwm VALUES ('shop_Refunds', '0X00000000019A75000001', 15);
SELECT pg_catalog.setval('dim.audit_auditid_seq', 3, true);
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
ALTER TABLE ONLY tidemark.writer
    ADD CONSTRAINT writer_pkey PRIMARY KEY (pipeline, writerid);
ALTER TABLE ONLY util.hwm
    ADD CONSTRAINT hwm_pkey PRIMARY KEY (captureinstance);
CREATE INDEX bycategory_auditid_idx ON fact.bycategory USING brin (auditid);
CREATE INDEX byregion_auditid_idx ON fact.byregion USING brin (auditid);
CREATE INDEX grand_auditid_idx ON fact.grand USING brin (auditid);
CREATE INDEX refunded_auditid_idx ON fact.refunded USING brin (auditid);
CREATE INDEX shipped_auditid_idx ON fact.shipped USING brin (auditid);
CREATE INDEX hidden_4_1 ON tidemark.hidden_4 USING btree (keyhash, version);
CREATE INDEX hidden_4_2 ON tidemark.hidden_4 USING btree (version);
CREATE INDEX hidden_4_3 ON tidemark.hidden_4 USING btree (k0);
CREATE INDEX hidden_4_4 ON tidemark.hidden_4 USING btree (k1);
CREATE INDEX hidden_5_6 ON tidemark.hidden_5 USING btree (keyhash, version);
CREATE INDEX hidden_5_7 ON tidemark.hidden_5 USING btree (version);
CREATE INDEX hidden_5_8 ON tidemark.hidden_5 USING btree (k0);
CREATE INDEX hidden_6_10 ON tidemark.hidden_6 USING btree (keyhash, version);
CREATE INDEX hidden_6_11 ON tidemark.hidden_6 USING btree (version);
CREATE INDEX hidden_6_12 ON tidemark.hidden_6 USING btree (k0);
CREATE INDEX hidden_7_1 ON tidemark.hidden_7 USING btree (keyhash, version);
CREATE INDEX hidden_7_2 ON tidemark.hidden_7 USING btree (version);
CREATE INDEX hidden_7_3 ON tidemark.hidden_7 USING btree (k0);
CREATE INDEX hidden_8_5 ON tidemark.hidden_8 USING btree (keyhash, version);
CREATE INDEX hidden_8_6 ON tidemark.hidden_8 USING btree (version);
CREATE INDEX hidden_8_7 ON tidemark.hidden_8 USING btree (k0);
CREATE INDEX publish_bycommittime ON tidemark.publish USING btree (pipeline, committime, auditid);
