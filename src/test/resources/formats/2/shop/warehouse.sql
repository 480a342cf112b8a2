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
    total numeric(38,4),
    lines bigint,
    auditid bigint NOT NULL
);
CREATE VIEW fact.bycategory_current AS
 SELECT t.k0 AS saledate,
    t.p1 AS channel,
    t.p2 AS category,
    t.m0 AS total,
    t.m1 AS lines
   FROM ( SELECT s.k0,
            s.k1,
            s.k2,
            s.p1,
            s.p2,
            sum(s.m0) AS m0,
            sum(s.m1) AS m1
           FROM ( SELECT f.saledate AS k0,
                    (rtrim(f.channel) COLLATE "C") AS k1,
                    (rtrim((f.category)::text) COLLATE "C") AS k2,
                    (f.channel COLLATE "default") AS p1,
                    ((f.category)::text COLLATE "default") AS p2,
                    COALESCE(f.total, (0)::numeric) AS m0,
                    COALESCE((f.lines)::numeric, (0)::numeric) AS m1
                   FROM fact.bycategory f
                  WHERE (1 = 1)) s
          GROUP BY s.k0, s.k1, s.k2, s.p1, s.p2
         HAVING ((sum(s.m0) <> (0)::numeric) OR (sum(s.m1) <> (0)::numeric))) t;
CREATE FUNCTION fact.bycategory_asof(timestamp with time zone) RETURNS SETOF fact.bycategory_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT k0 AS "saledate", p1 AS "channel", p2 AS "category", m0 AS "total", m1 AS "lines" FROM (SELECT k0, k1, k2, p1, p2, SUM(m0) AS m0, SUM(m1) AS m1 FROM (SELECT "saledate" AS k0, RTRIM(CAST("channel" AS text)) COLLATE "C" AS k1, RTRIM(CAST("category" AS text)) COLLATE "C" AS k2, CAST("channel" AS text) COLLATE "default" AS p1, CAST("category" AS text) COLLATE "default" AS p2, COALESCE(("total"), (0)) AS m0, COALESCE(CAST("lines" AS decimal), CAST(0 AS decimal)) AS m1 FROM "fact"."bycategory" f WHERE f."auditid" < COALESCE((SELECT COALESCE(p.CompactedFrom, p.AuditID) FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 9223372036854775807)) s GROUP BY k0, k1, k2, p1, p2 HAVING SUM(m0) <> 0 OR SUM(m1) <> 0) t) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.ByCategory has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.ByCategory has not been loaded yet.'
  WHEN $1 < x.LoadedTime THEN CONCAT(E'fact.ByCategory has no history before its load at ', x.LoadedTime, '.') ELSE COALESCE((SELECT MIN(CONCAT(E'fact.ByCategory has no totals between ', b.FromTime, ', when the pipeline file left it out or changed it, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < $1 AND (b.ToTime IS NULL OR $1 < b.ToTime)), (SELECT CONCAT(E'fact.ByCategory has no totals between ', p.FromTime, ' and ', p.CommitTime, ': a resync corrected that span, as audit id ', p.AuditID, '.')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.AuditID = (SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY) AND p.Kind = 'resync' AND p.FromTime < $1
  AND EXISTS (SELECT 1 FROM "fact"."bycategory" f WHERE f."auditid" = p.AuditID))) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'ByCategory')))) IS NULL$_$;
CREATE FUNCTION fact.bycategory_asofaudit(bigint) RETURNS SETOF fact.bycategory_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT k0 AS "saledate", p1 AS "channel", p2 AS "category", m0 AS "total", m1 AS "lines" FROM (SELECT k0, k1, k2, p1, p2, SUM(m0) AS m0, SUM(m1) AS m1 FROM (SELECT "saledate" AS k0, RTRIM(CAST("channel" AS text)) COLLATE "C" AS k1, RTRIM(CAST("category" AS text)) COLLATE "C" AS k2, CAST("channel" AS text) COLLATE "default" AS p1, CAST("category" AS text) COLLATE "default" AS p2, COALESCE(("total"), (0)) AS m0, COALESCE(CAST("lines" AS decimal), CAST(0 AS decimal)) AS m1 FROM "fact"."bycategory" f WHERE f."auditid" <= $1) s GROUP BY k0, k1, k2, p1, p2 HAVING SUM(m0) <> 0 OR SUM(m1) <> 0) t) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.ByCategory has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.ByCategory has not been loaded yet.'
  WHEN $1 < x.LoadedAuditID AND NOT EXISTS (SELECT 1 FROM "fact"."bycategory" f WHERE f."auditid" <= $1) THEN CONCAT(E'fact.ByCategory has no history before its load, audit id ', x.LoadedAuditID, '.') ELSE COALESCE((SELECT MIN(CONCAT(E'fact.ByCategory has no totals between ', b.FromAuditID, ', when the pipeline file left it out or changed it, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromAuditID < $1 AND (b.ToAuditID IS NULL OR $1 < b.ToAuditID)), (SELECT CONCAT(E'fact.ByCategory has no totals as of audit id ', $1, ', which compaction has removed. The next is ', p.AuditID, '.')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.CompactedFrom <= $1 AND p.AuditID =
  (SELECT MIN(n.AuditID) FROM tidemark.Publish n WHERE n.Pipeline = x.Pipeline AND n.AuditID > $1))) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'ByCategory')))) IS NULL$_$;
CREATE TABLE fact.byregion (
    channel character varying(10),
    region character varying(20),
    orders bigint,
    auditid bigint NOT NULL
);
CREATE VIEW fact.byregion_current AS
 SELECT t.p0 AS channel,
    t.p1 AS region,
    t.m0 AS orders
   FROM ( SELECT s.k0,
            s.k1,
            s.p0,
            s.p1,
            sum(s.m0) AS m0
           FROM ( SELECT (rtrim((f.channel)::text) COLLATE "C") AS k0,
                    (rtrim((f.region)::text) COLLATE "C") AS k1,
                    ((f.channel)::text COLLATE "default") AS p0,
                    ((f.region)::text COLLATE "default") AS p1,
                    COALESCE((f.orders)::numeric, (0)::numeric) AS m0
                   FROM fact.byregion f
                  WHERE (1 = 1)) s
          GROUP BY s.k0, s.k1, s.p0, s.p1
         HAVING (sum(s.m0) <> (0)::numeric)) t;
CREATE FUNCTION fact.byregion_asof(timestamp with time zone) RETURNS SETOF fact.byregion_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT p0 AS "channel", p1 AS "region", m0 AS "orders" FROM (SELECT k0, k1, p0, p1, SUM(m0) AS m0 FROM (SELECT RTRIM(CAST("channel" AS text)) COLLATE "C" AS k0, RTRIM(CAST("region" AS text)) COLLATE "C" AS k1, CAST("channel" AS text) COLLATE "default" AS p0, CAST("region" AS text) COLLATE "default" AS p1, COALESCE(CAST("orders" AS decimal), CAST(0 AS decimal)) AS m0 FROM "fact"."byregion" f WHERE f."auditid" < COALESCE((SELECT COALESCE(p.CompactedFrom, p.AuditID) FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 9223372036854775807)) s GROUP BY k0, k1, p0, p1 HAVING SUM(m0) <> 0) t) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.ByRegion has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.ByRegion has not been loaded yet.'
  WHEN $1 < x.LoadedTime THEN CONCAT(E'fact.ByRegion has no history before its load at ', x.LoadedTime, '.') ELSE COALESCE((SELECT MIN(CONCAT(E'fact.ByRegion has no totals between ', b.FromTime, ', when the pipeline file left it out or changed it, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < $1 AND (b.ToTime IS NULL OR $1 < b.ToTime)), (SELECT CONCAT(E'fact.ByRegion has no totals between ', p.FromTime, ' and ', p.CommitTime, ': a resync corrected that span, as audit id ', p.AuditID, '.')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.AuditID = (SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY) AND p.Kind = 'resync' AND p.FromTime < $1
  AND EXISTS (SELECT 1 FROM "fact"."byregion" f WHERE f."auditid" = p.AuditID))) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'ByRegion')))) IS NULL$_$;
CREATE FUNCTION fact.byregion_asofaudit(bigint) RETURNS SETOF fact.byregion_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT p0 AS "channel", p1 AS "region", m0 AS "orders" FROM (SELECT k0, k1, p0, p1, SUM(m0) AS m0 FROM (SELECT RTRIM(CAST("channel" AS text)) COLLATE "C" AS k0, RTRIM(CAST("region" AS text)) COLLATE "C" AS k1, CAST("channel" AS text) COLLATE "default" AS p0, CAST("region" AS text) COLLATE "default" AS p1, COALESCE(CAST("orders" AS decimal), CAST(0 AS decimal)) AS m0 FROM "fact"."byregion" f WHERE f."auditid" <= $1) s GROUP BY k0, k1, p0, p1 HAVING SUM(m0) <> 0) t) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.ByRegion has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.ByRegion has not been loaded yet.'
  WHEN $1 < x.LoadedAuditID AND NOT EXISTS (SELECT 1 FROM "fact"."byregion" f WHERE f."auditid" <= $1) THEN CONCAT(E'fact.ByRegion has no history before its load, audit id ', x.LoadedAuditID, '.') ELSE COALESCE((SELECT MIN(CONCAT(E'fact.ByRegion has no totals between ', b.FromAuditID, ', when the pipeline file left it out or changed it, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromAuditID < $1 AND (b.ToAuditID IS NULL OR $1 < b.ToAuditID)), (SELECT CONCAT(E'fact.ByRegion has no totals as of audit id ', $1, ', which compaction has removed. The next is ', p.AuditID, '.')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.CompactedFrom <= $1 AND p.AuditID =
  (SELECT MIN(n.AuditID) FROM tidemark.Publish n WHERE n.Pipeline = x.Pipeline AND n.AuditID > $1))) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'ByRegion')))) IS NULL$_$;
CREATE TABLE fact.channels (
    region character varying(20),
    channel character varying(10),
    sourcerows bigint,
    auditid bigint NOT NULL
);
CREATE VIEW fact.channels_current AS
 SELECT t.p0 AS region,
    t.p1 AS channel
   FROM ( SELECT s.k0,
            s.k1,
            s.p0,
            s.p1,
            sum(s.m0) AS m0
           FROM ( SELECT (rtrim((f.region)::text) COLLATE "C") AS k0,
                    (rtrim((f.channel)::text) COLLATE "C") AS k1,
                    ((f.region)::text COLLATE "default") AS p0,
                    ((f.channel)::text COLLATE "default") AS p1,
                    COALESCE((f.sourcerows)::numeric, (0)::numeric) AS m0
                   FROM fact.channels f
                  WHERE (1 = 1)) s
          GROUP BY s.k0, s.k1, s.p0, s.p1
         HAVING (sum(s.m0) <> (0)::numeric)) t
  GROUP BY t.k0, t.p0, t.k1, t.p1;
CREATE FUNCTION fact.channels_asof(timestamp with time zone) RETURNS SETOF fact.channels_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT p0 AS "region", p1 AS "channel" FROM (SELECT k0, k1, p0, p1, SUM(m0) AS m0 FROM (SELECT RTRIM(CAST("region" AS text)) COLLATE "C" AS k0, RTRIM(CAST("channel" AS text)) COLLATE "C" AS k1, CAST("region" AS text) COLLATE "default" AS p0, CAST("channel" AS text) COLLATE "default" AS p1, COALESCE(CAST("sourcerows" AS decimal), CAST(0 AS decimal)) AS m0 FROM "fact"."channels" f WHERE f."auditid" < COALESCE((SELECT COALESCE(p.CompactedFrom, p.AuditID) FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 9223372036854775807)) s GROUP BY k0, k1, p0, p1 HAVING SUM(m0) <> 0) t GROUP BY k0, p0, k1, p1) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.Channels has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.Channels has not been loaded yet.'
  WHEN $1 < x.LoadedTime THEN CONCAT(E'fact.Channels has no history before its load at ', x.LoadedTime, '.') ELSE COALESCE((SELECT MIN(CONCAT(E'fact.Channels has no totals between ', b.FromTime, ', when the pipeline file left it out or changed it, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < $1 AND (b.ToTime IS NULL OR $1 < b.ToTime)), (SELECT CONCAT(E'fact.Channels has no totals between ', p.FromTime, ' and ', p.CommitTime, ': a resync corrected that span, as audit id ', p.AuditID, '.')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.AuditID = (SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY) AND p.Kind = 'resync' AND p.FromTime < $1
  AND EXISTS (SELECT 1 FROM "fact"."channels" f WHERE f."auditid" = p.AuditID))) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'Channels')))) IS NULL$_$;
CREATE FUNCTION fact.channels_asofaudit(bigint) RETURNS SETOF fact.channels_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT p0 AS "region", p1 AS "channel" FROM (SELECT k0, k1, p0, p1, SUM(m0) AS m0 FROM (SELECT RTRIM(CAST("region" AS text)) COLLATE "C" AS k0, RTRIM(CAST("channel" AS text)) COLLATE "C" AS k1, CAST("region" AS text) COLLATE "default" AS p0, CAST("channel" AS text) COLLATE "default" AS p1, COALESCE(CAST("sourcerows" AS decimal), CAST(0 AS decimal)) AS m0 FROM "fact"."channels" f WHERE f."auditid" <= $1) s GROUP BY k0, k1, p0, p1 HAVING SUM(m0) <> 0) t GROUP BY k0, p0, k1, p1) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.Channels has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.Channels has not been loaded yet.'
  WHEN $1 < x.LoadedAuditID THEN CONCAT(E'fact.Channels has no history before its load, audit id ', x.LoadedAuditID, '.') ELSE COALESCE((SELECT MIN(CONCAT(E'fact.Channels has no totals between ', b.FromAuditID, ', when the pipeline file left it out or changed it, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromAuditID < $1 AND (b.ToAuditID IS NULL OR $1 < b.ToAuditID)), (SELECT CONCAT(E'fact.Channels has no totals as of audit id ', $1, ', which compaction has removed. The next is ', p.AuditID, '.')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.CompactedFrom <= $1 AND p.AuditID =
  (SELECT MIN(n.AuditID) FROM tidemark.Publish n WHERE n.Pipeline = x.Pipeline AND n.AuditID > $1))) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'Channels')))) IS NULL$_$;
CREATE TABLE fact.edited_totals (
    productid integer,
    units numeric,
    total numeric
);
CREATE VIEW fact.edited_current AS
 SELECT t.k0 AS productid,
    t.m0 AS units,
    t.m1 AS total
   FROM ( SELECT f.productid AS k0,
            f.units AS m0,
            f.total AS m1
           FROM fact.edited_totals f) t;
CREATE FUNCTION fact.edited_asof(timestamp with time zone) RETURNS SETOF fact.edited_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT k0 AS "productid", m0 AS "units", m1 AS "total" FROM (SELECT k0, SUM(m0) AS m0, SUM(m1) AS m1 FROM (SELECT "productid" AS k0, COALESCE(CAST("units" AS decimal), CAST(0 AS decimal)) AS m0, ("total") AS m1 FROM "fact"."edited" f WHERE f."auditid" < COALESCE((SELECT COALESCE(p.CompactedFrom, p.AuditID) FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 9223372036854775807)) s GROUP BY k0 HAVING SUM(m0) <> 0 OR SUM(m1) <> 0) t) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.Edited has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.Edited has not been loaded yet.'
  WHEN $1 < x.LoadedTime THEN CONCAT(E'fact.Edited has no history before its load at ', x.LoadedTime, '.') ELSE COALESCE((SELECT MIN(CONCAT(E'fact.Edited has no totals between ', b.FromTime, ', when the pipeline file left it out or changed it, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < $1 AND (b.ToTime IS NULL OR $1 < b.ToTime)), (SELECT CONCAT(E'fact.Edited has no totals between ', p.FromTime, ' and ', p.CommitTime, ': a resync corrected that span, as audit id ', p.AuditID, '.')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.AuditID = (SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY) AND p.Kind = 'resync' AND p.FromTime < $1
  AND EXISTS (SELECT 1 FROM "fact"."edited" f WHERE f."auditid" = p.AuditID))) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'Edited')))) IS NULL$_$;
CREATE FUNCTION fact.edited_asofaudit(bigint) RETURNS SETOF fact.edited_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT k0 AS "productid", m0 AS "units", m1 AS "total" FROM (SELECT k0, SUM(m0) AS m0, SUM(m1) AS m1 FROM (SELECT "productid" AS k0, COALESCE(CAST("units" AS decimal), CAST(0 AS decimal)) AS m0, ("total") AS m1 FROM "fact"."edited" f WHERE f."auditid" <= $1) s GROUP BY k0 HAVING SUM(m0) <> 0 OR SUM(m1) <> 0) t) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.Edited has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.Edited has not been loaded yet.'
  WHEN $1 < x.LoadedAuditID AND NOT EXISTS (SELECT 1 FROM "fact"."edited" f WHERE f."auditid" <= $1) THEN CONCAT(E'fact.Edited has no history before its load, audit id ', x.LoadedAuditID, '.') ELSE COALESCE((SELECT MIN(CONCAT(E'fact.Edited has no totals between ', b.FromAuditID, ', when the pipeline file left it out or changed it, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromAuditID < $1 AND (b.ToAuditID IS NULL OR $1 < b.ToAuditID)), (SELECT CONCAT(E'fact.Edited has no totals as of audit id ', $1, ', which compaction has removed. The next is ', p.AuditID, '.')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.CompactedFrom <= $1 AND p.AuditID =
  (SELECT MIN(n.AuditID) FROM tidemark.Publish n WHERE n.Pipeline = x.Pipeline AND n.AuditID > $1))) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'Edited')))) IS NULL$_$;
CREATE TABLE fact.grand (
    total numeric(38,4),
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
    AS $_$SELECT * FROM (SELECT m0 AS "total", m1 AS "discount" FROM (SELECT SUM(m0) AS m0, SUM(m1) AS m1 FROM (SELECT COALESCE(("total"), (0)) AS m0, COALESCE(("discount"), (0)) AS m1 FROM "fact"."grand" f WHERE f."auditid" < COALESCE((SELECT COALESCE(p.CompactedFrom, p.AuditID) FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 9223372036854775807)) s HAVING SUM(m0) <> 0 OR SUM(m1) <> 0) t) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.Grand has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.Grand has not been loaded yet.'
  WHEN $1 < x.LoadedTime THEN CONCAT(E'fact.Grand has no history before its load at ', x.LoadedTime, '.') ELSE COALESCE((SELECT MIN(CONCAT(E'fact.Grand has no totals between ', b.FromTime, ', when the pipeline file left it out or changed it, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < $1 AND (b.ToTime IS NULL OR $1 < b.ToTime)), (SELECT CONCAT(E'fact.Grand has no totals between ', p.FromTime, ' and ', p.CommitTime, ': a resync corrected that span, as audit id ', p.AuditID, '.')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.AuditID = (SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY) AND p.Kind = 'resync' AND p.FromTime < $1
  AND EXISTS (SELECT 1 FROM "fact"."grand" f WHERE f."auditid" = p.AuditID))) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'Grand')))) IS NULL$_$;
CREATE FUNCTION fact.grand_asofaudit(bigint) RETURNS SETOF fact.grand_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT m0 AS "total", m1 AS "discount" FROM (SELECT SUM(m0) AS m0, SUM(m1) AS m1 FROM (SELECT COALESCE(("total"), (0)) AS m0, COALESCE(("discount"), (0)) AS m1 FROM "fact"."grand" f WHERE f."auditid" <= $1) s HAVING SUM(m0) <> 0 OR SUM(m1) <> 0) t) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.Grand has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.Grand has not been loaded yet.'
  WHEN $1 < x.LoadedAuditID AND NOT EXISTS (SELECT 1 FROM "fact"."grand" f WHERE f."auditid" <= $1) THEN CONCAT(E'fact.Grand has no history before its load, audit id ', x.LoadedAuditID, '.') ELSE COALESCE((SELECT MIN(CONCAT(E'fact.Grand has no totals between ', b.FromAuditID, ', when the pipeline file left it out or changed it, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromAuditID < $1 AND (b.ToAuditID IS NULL OR $1 < b.ToAuditID)), (SELECT CONCAT(E'fact.Grand has no totals as of audit id ', $1, ', which compaction has removed. The next is ', p.AuditID, '.')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.CompactedFrom <= $1 AND p.AuditID =
  (SELECT MIN(n.AuditID) FROM tidemark.Publish n WHERE n.Pipeline = x.Pipeline AND n.AuditID > $1))) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'Grand')))) IS NULL$_$;
CREATE TABLE fact.margin (
    saledate date,
    region character varying(20),
    products_of integer,
    margin numeric(38,4),
    sourcerows bigint,
    auditid bigint NOT NULL
);
CREATE VIEW fact.margin_current AS
 SELECT t.k0 AS saledate,
    t.p1 AS region,
    (sum(t.m0))::numeric(38,4) AS margin,
    count(DISTINCT t.k2) AS products
   FROM ( SELECT s.k0,
            s.k1,
            s.k2,
            s.p1,
            sum(s.m0) AS m0,
            sum(s.m1) AS m1
           FROM ( SELECT f.saledate AS k0,
                    (rtrim((f.region)::text) COLLATE "C") AS k1,
                    f.products_of AS k2,
                    ((f.region)::text COLLATE "default") AS p1,
                    COALESCE(f.margin, (0)::numeric) AS m0,
                    COALESCE((f.sourcerows)::numeric, (0)::numeric) AS m1
                   FROM fact.margin f
                  WHERE (1 = 1)) s
          GROUP BY s.k0, s.k1, s.k2, s.p1
         HAVING ((sum(s.m0) <> (0)::numeric) OR (sum(s.m1) <> (0)::numeric))) t
  GROUP BY t.k0, t.k1, t.p1;
CREATE FUNCTION fact.margin_asof(timestamp with time zone) RETURNS SETOF fact.margin_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT CAST(k0 AS date) AS "saledate", p1 AS "region", CAST(CAST(SUM(m0) AS decimal(38,4)) AS decimal(38,4)) AS "margin", CAST(CAST(COUNT(DISTINCT k2) AS bigint) AS bigint) AS "products" FROM (SELECT k0, k1, k2, p1, SUM(m0) AS m0, SUM(m1) AS m1 FROM (SELECT "saledate" AS k0, RTRIM(CAST("region" AS text)) COLLATE "C" AS k1, "products_of" AS k2, CAST("region" AS text) COLLATE "default" AS p1, COALESCE(("margin"), (0)) AS m0, COALESCE(CAST("sourcerows" AS decimal), CAST(0 AS decimal)) AS m1 FROM "fact"."margin" f WHERE f."auditid" < COALESCE((SELECT COALESCE(p.CompactedFrom, p.AuditID) FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 9223372036854775807)) s GROUP BY k0, k1, k2, p1 HAVING SUM(m0) <> 0 OR SUM(m1) <> 0) t GROUP BY k0, k1, p1) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.Margin has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.Margin has not been loaded yet.'
  WHEN $1 < x.LoadedTime THEN CONCAT(E'fact.Margin has no history before its load at ', x.LoadedTime, '.') ELSE COALESCE((SELECT MIN(CONCAT(E'fact.Margin has no totals between ', b.FromTime, ', when the pipeline file left it out or changed it, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < $1 AND (b.ToTime IS NULL OR $1 < b.ToTime)), (SELECT CONCAT(E'fact.Margin has no totals between ', p.FromTime, ' and ', p.CommitTime, ': a resync corrected that span, as audit id ', p.AuditID, '.')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.AuditID = (SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY) AND p.Kind = 'resync' AND p.FromTime < $1
  AND EXISTS (SELECT 1 FROM "fact"."margin" f WHERE f."auditid" = p.AuditID))) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'Margin')))) IS NULL$_$;
CREATE FUNCTION fact.margin_asofaudit(bigint) RETURNS SETOF fact.margin_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT CAST(k0 AS date) AS "saledate", p1 AS "region", CAST(CAST(SUM(m0) AS decimal(38,4)) AS decimal(38,4)) AS "margin", CAST(CAST(COUNT(DISTINCT k2) AS bigint) AS bigint) AS "products" FROM (SELECT k0, k1, k2, p1, SUM(m0) AS m0, SUM(m1) AS m1 FROM (SELECT "saledate" AS k0, RTRIM(CAST("region" AS text)) COLLATE "C" AS k1, "products_of" AS k2, CAST("region" AS text) COLLATE "default" AS p1, COALESCE(("margin"), (0)) AS m0, COALESCE(CAST("sourcerows" AS decimal), CAST(0 AS decimal)) AS m1 FROM "fact"."margin" f WHERE f."auditid" <= $1) s GROUP BY k0, k1, k2, p1 HAVING SUM(m0) <> 0 OR SUM(m1) <> 0) t GROUP BY k0, k1, p1) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.Margin has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.Margin has not been loaded yet.'
  WHEN $1 < x.LoadedAuditID THEN CONCAT(E'fact.Margin has no history before its load, audit id ', x.LoadedAuditID, '.') ELSE COALESCE((SELECT MIN(CONCAT(E'fact.Margin has no totals between ', b.FromAuditID, ', when the pipeline file left it out or changed it, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromAuditID < $1 AND (b.ToAuditID IS NULL OR $1 < b.ToAuditID)), (SELECT CONCAT(E'fact.Margin has no totals as of audit id ', $1, ', which compaction has removed. The next is ', p.AuditID, '.')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.CompactedFrom <= $1 AND p.AuditID =
  (SELECT MIN(n.AuditID) FROM tidemark.Publish n WHERE n.Pipeline = x.Pipeline AND n.AuditID > $1))) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'Margin')))) IS NULL$_$;
CREATE TABLE fact.prices (
    productid integer,
    lowest_of numeric(19,4),
    latest_of date,
    discounted bigint,
    mean_sum numeric(38,4),
    mean_count bigint,
    having_sum bigint,
    sourcerows bigint,
    auditid bigint NOT NULL
);
CREATE VIEW fact.prices_current AS
 SELECT t.k0 AS productid,
    (round((((div(((sum(t.m1))::numeric(38,4) * '1000000'::numeric), (NULLIF((sum(t.m2))::bigint, 0))::numeric) * 0.000001))::numeric(38,6))::numeric, 2))::numeric(38,6) AS mean,
    (min(t.k1))::numeric(19,4) AS lowest,
    max(t.k2) AS latest,
    (sum(t.m0))::bigint AS discounted
   FROM ( SELECT s.k0,
            s.k1,
            s.k2,
            sum(s.m0) AS m0,
            sum(s.m1) AS m1,
            sum(s.m2) AS m2,
            sum(s.m3) AS m3,
            sum(s.m4) AS m4
           FROM ( SELECT f.productid AS k0,
                    f.lowest_of AS k1,
                    f.latest_of AS k2,
                    COALESCE((f.discounted)::numeric, (0)::numeric) AS m0,
                    COALESCE(f.mean_sum, (0)::numeric) AS m1,
                    COALESCE((f.mean_count)::numeric, (0)::numeric) AS m2,
                    COALESCE((f.having_sum)::numeric, (0)::numeric) AS m3,
                    COALESCE((f.sourcerows)::numeric, (0)::numeric) AS m4
                   FROM fact.prices f
                  WHERE (1 = 1)) s
          GROUP BY s.k0, s.k1, s.k2
         HAVING ((sum(s.m0) <> (0)::numeric) OR (sum(s.m1) <> (0)::numeric) OR (sum(s.m2) <> (0)::numeric) OR (sum(s.m3) <> (0)::numeric) OR (sum(s.m4) <> (0)::numeric))) t
  GROUP BY t.k0
 HAVING ((sum(t.m3))::bigint > 8);
CREATE FUNCTION fact.prices_asof(timestamp with time zone) RETURNS SETOF fact.prices_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT CAST(k0 AS int) AS "productid", CAST(CAST(CAST(round(CAST(CAST((div(CAST(SUM(m1) AS decimal(38,4)) * 1e6, NULLIF(CAST(SUM(m2) AS bigint), 0)) * 1e-6) AS decimal(38,6)) AS numeric), CAST(2 AS int)) AS decimal(38,6)) AS decimal(38,6)) AS decimal(38,6)) AS "mean", CAST(CAST(MIN(k1) AS decimal(19,4)) AS decimal(19,4)) AS "lowest", CAST(MAX(k2) AS date) AS "latest", CAST(CAST(SUM(m0) AS bigint) AS bigint) AS "discounted" FROM (SELECT k0, k1, k2, SUM(m0) AS m0, SUM(m1) AS m1, SUM(m2) AS m2, SUM(m3) AS m3, SUM(m4) AS m4 FROM (SELECT "productid" AS k0, "lowest_of" AS k1, "latest_of" AS k2, COALESCE(CAST("discounted" AS decimal), CAST(0 AS decimal)) AS m0, COALESCE(("mean_sum"), (0)) AS m1, COALESCE(CAST("mean_count" AS decimal), CAST(0 AS decimal)) AS m2, COALESCE(CAST("having_sum" AS decimal), CAST(0 AS decimal)) AS m3, COALESCE(CAST("sourcerows" AS decimal), CAST(0 AS decimal)) AS m4 FROM "fact"."prices" f WHERE f."auditid" < COALESCE((SELECT COALESCE(p.CompactedFrom, p.AuditID) FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 9223372036854775807)) s GROUP BY k0, k1, k2 HAVING SUM(m0) <> 0 OR SUM(m1) <> 0 OR SUM(m2) <> 0 OR SUM(m3) <> 0 OR SUM(m4) <> 0) t GROUP BY k0 HAVING (CAST(SUM(m3) AS bigint) > 8)) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.Prices has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.Prices has not been loaded yet.'
  WHEN $1 < x.LoadedTime THEN CONCAT(E'fact.Prices has no history before its load at ', x.LoadedTime, '.') ELSE COALESCE((SELECT MIN(CONCAT(E'fact.Prices has no totals between ', b.FromTime, ', when the pipeline file left it out or changed it, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < $1 AND (b.ToTime IS NULL OR $1 < b.ToTime)), (SELECT CONCAT(E'fact.Prices has no totals between ', p.FromTime, ' and ', p.CommitTime, ': a resync corrected that span, as audit id ', p.AuditID, '.')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.AuditID = (SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY) AND p.Kind = 'resync' AND p.FromTime < $1
  AND EXISTS (SELECT 1 FROM "fact"."prices" f WHERE f."auditid" = p.AuditID))) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'Prices')))) IS NULL$_$;
CREATE FUNCTION fact.prices_asofaudit(bigint) RETURNS SETOF fact.prices_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT CAST(k0 AS int) AS "productid", CAST(CAST(CAST(round(CAST(CAST((div(CAST(SUM(m1) AS decimal(38,4)) * 1e6, NULLIF(CAST(SUM(m2) AS bigint), 0)) * 1e-6) AS decimal(38,6)) AS numeric), CAST(2 AS int)) AS decimal(38,6)) AS decimal(38,6)) AS decimal(38,6)) AS "mean", CAST(CAST(MIN(k1) AS decimal(19,4)) AS decimal(19,4)) AS "lowest", CAST(MAX(k2) AS date) AS "latest", CAST(CAST(SUM(m0) AS bigint) AS bigint) AS "discounted" FROM (SELECT k0, k1, k2, SUM(m0) AS m0, SUM(m1) AS m1, SUM(m2) AS m2, SUM(m3) AS m3, SUM(m4) AS m4 FROM (SELECT "productid" AS k0, "lowest_of" AS k1, "latest_of" AS k2, COALESCE(CAST("discounted" AS decimal), CAST(0 AS decimal)) AS m0, COALESCE(("mean_sum"), (0)) AS m1, COALESCE(CAST("mean_count" AS decimal), CAST(0 AS decimal)) AS m2, COALESCE(CAST("having_sum" AS decimal), CAST(0 AS decimal)) AS m3, COALESCE(CAST("sourcerows" AS decimal), CAST(0 AS decimal)) AS m4 FROM "fact"."prices" f WHERE f."auditid" <= $1) s GROUP BY k0, k1, k2 HAVING SUM(m0) <> 0 OR SUM(m1) <> 0 OR SUM(m2) <> 0 OR SUM(m3) <> 0 OR SUM(m4) <> 0) t GROUP BY k0 HAVING (CAST(SUM(m3) AS bigint) > 8)) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.Prices has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.Prices has not been loaded yet.'
  WHEN $1 < x.LoadedAuditID THEN CONCAT(E'fact.Prices has no history before its load, audit id ', x.LoadedAuditID, '.') ELSE COALESCE((SELECT MIN(CONCAT(E'fact.Prices has no totals between ', b.FromAuditID, ', when the pipeline file left it out or changed it, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromAuditID < $1 AND (b.ToAuditID IS NULL OR $1 < b.ToAuditID)), (SELECT CONCAT(E'fact.Prices has no totals as of audit id ', $1, ', which compaction has removed. The next is ', p.AuditID, '.')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.CompactedFrom <= $1 AND p.AuditID =
  (SELECT MIN(n.AuditID) FROM tidemark.Publish n WHERE n.Pipeline = x.Pipeline AND n.AuditID > $1))) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'Prices')))) IS NULL$_$;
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
    AS $_$SELECT * FROM (SELECT k0 AS "productid", m0 AS "amount" FROM (SELECT k0, SUM(m0) AS m0 FROM (SELECT "productid" AS k0, COALESCE(("amount"), (0)) AS m0 FROM "fact"."refunded" f WHERE f."auditid" < COALESCE((SELECT COALESCE(p.CompactedFrom, p.AuditID) FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 9223372036854775807)) s GROUP BY k0 HAVING SUM(m0) <> 0) t) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.Refunded has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.Refunded has not been loaded yet.'
  WHEN $1 < x.LoadedTime THEN CONCAT(E'fact.Refunded has no history before its load at ', x.LoadedTime, '.') ELSE COALESCE((SELECT MIN(CONCAT(E'fact.Refunded has no totals between ', b.FromTime, ', when the pipeline file left it out or changed it, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < $1 AND (b.ToTime IS NULL OR $1 < b.ToTime)), (SELECT CONCAT(E'fact.Refunded has no totals between ', p.FromTime, ' and ', p.CommitTime, ': a resync corrected that span, as audit id ', p.AuditID, '.')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.AuditID = (SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY) AND p.Kind = 'resync' AND p.FromTime < $1
  AND EXISTS (SELECT 1 FROM "fact"."refunded" f WHERE f."auditid" = p.AuditID))) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'Refunded')))) IS NULL$_$;
CREATE FUNCTION fact.refunded_asofaudit(bigint) RETURNS SETOF fact.refunded_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT k0 AS "productid", m0 AS "amount" FROM (SELECT k0, SUM(m0) AS m0 FROM (SELECT "productid" AS k0, COALESCE(("amount"), (0)) AS m0 FROM "fact"."refunded" f WHERE f."auditid" <= $1) s GROUP BY k0 HAVING SUM(m0) <> 0) t) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.Refunded has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.Refunded has not been loaded yet.'
  WHEN $1 < x.LoadedAuditID AND NOT EXISTS (SELECT 1 FROM "fact"."refunded" f WHERE f."auditid" <= $1) THEN CONCAT(E'fact.Refunded has no history before its load, audit id ', x.LoadedAuditID, '.') ELSE COALESCE((SELECT MIN(CONCAT(E'fact.Refunded has no totals between ', b.FromAuditID, ', when the pipeline file left it out or changed it, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromAuditID < $1 AND (b.ToAuditID IS NULL OR $1 < b.ToAuditID)), (SELECT CONCAT(E'fact.Refunded has no totals as of audit id ', $1, ', which compaction has removed. The next is ', p.AuditID, '.')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.CompactedFrom <= $1 AND p.AuditID =
  (SELECT MIN(n.AuditID) FROM tidemark.Publish n WHERE n.Pipeline = x.Pipeline AND n.AuditID > $1))) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'Refunded')))) IS NULL$_$;
CREATE TABLE fact.shipped (
    shipdate date,
    productid integer,
    total numeric(38,4),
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
    AS $_$SELECT * FROM (SELECT k0 AS "shipdate", k1 AS "productid", m0 AS "total", m1 AS "net", m2 AS "lines" FROM (SELECT k0, k1, SUM(m0) AS m0, SUM(m1) AS m1, SUM(m2) AS m2 FROM (SELECT "shipdate" AS k0, "productid" AS k1, COALESCE(("total"), (0)) AS m0, COALESCE(("net"), (0)) AS m1, COALESCE(CAST("lines" AS decimal), CAST(0 AS decimal)) AS m2 FROM "fact"."shipped" f WHERE f."auditid" < COALESCE((SELECT COALESCE(p.CompactedFrom, p.AuditID) FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 9223372036854775807)) s GROUP BY k0, k1 HAVING SUM(m0) <> 0 OR SUM(m1) <> 0 OR SUM(m2) <> 0) t) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.Shipped has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.Shipped has not been loaded yet.'
  WHEN $1 < x.LoadedTime THEN CONCAT(E'fact.Shipped has no history before its load at ', x.LoadedTime, '.') ELSE COALESCE((SELECT MIN(CONCAT(E'fact.Shipped has no totals between ', b.FromTime, ', when the pipeline file left it out or changed it, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < $1 AND (b.ToTime IS NULL OR $1 < b.ToTime)), (SELECT CONCAT(E'fact.Shipped has no totals between ', p.FromTime, ' and ', p.CommitTime, ': a resync corrected that span, as audit id ', p.AuditID, '.')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.AuditID = (SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY) AND p.Kind = 'resync' AND p.FromTime < $1
  AND EXISTS (SELECT 1 FROM "fact"."shipped" f WHERE f."auditid" = p.AuditID))) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'Shipped')))) IS NULL$_$;
CREATE FUNCTION fact.shipped_asofaudit(bigint) RETURNS SETOF fact.shipped_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT k0 AS "shipdate", k1 AS "productid", m0 AS "total", m1 AS "net", m2 AS "lines" FROM (SELECT k0, k1, SUM(m0) AS m0, SUM(m1) AS m1, SUM(m2) AS m2 FROM (SELECT "shipdate" AS k0, "productid" AS k1, COALESCE(("total"), (0)) AS m0, COALESCE(("net"), (0)) AS m1, COALESCE(CAST("lines" AS decimal), CAST(0 AS decimal)) AS m2 FROM "fact"."shipped" f WHERE f."auditid" <= $1) s GROUP BY k0, k1 HAVING SUM(m0) <> 0 OR SUM(m1) <> 0 OR SUM(m2) <> 0) t) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.Shipped has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.Shipped has not been loaded yet.'
  WHEN $1 < x.LoadedAuditID AND NOT EXISTS (SELECT 1 FROM "fact"."shipped" f WHERE f."auditid" <= $1) THEN CONCAT(E'fact.Shipped has no history before its load, audit id ', x.LoadedAuditID, '.') ELSE COALESCE((SELECT MIN(CONCAT(E'fact.Shipped has no totals between ', b.FromAuditID, ', when the pipeline file left it out or changed it, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromAuditID < $1 AND (b.ToAuditID IS NULL OR $1 < b.ToAuditID)), (SELECT CONCAT(E'fact.Shipped has no totals as of audit id ', $1, ', which compaction has removed. The next is ', p.AuditID, '.')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.CompactedFrom <= $1 AND p.AuditID =
  (SELECT MIN(n.AuditID) FROM tidemark.Publish n WHERE n.Pipeline = x.Pipeline AND n.AuditID > $1))) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'Shipped')))) IS NULL$_$;
CREATE TABLE fact.takings (
    productid integer,
    amount numeric(38,4),
    sourcerows bigint,
    auditid bigint NOT NULL
);
CREATE VIEW fact.takings_current AS
 SELECT t.k0 AS productid,
    (sum(t.m0))::numeric(38,4) AS amount
   FROM ( SELECT s.k0,
            sum(s.m0) AS m0,
            sum(s.m1) AS m1
           FROM ( SELECT f.productid AS k0,
                    COALESCE(f.amount, (0)::numeric) AS m0,
                    COALESCE((f.sourcerows)::numeric, (0)::numeric) AS m1
                   FROM fact.takings f
                  WHERE (1 = 1)) s
          GROUP BY s.k0
         HAVING ((sum(s.m0) <> (0)::numeric) OR (sum(s.m1) <> (0)::numeric))) t
  GROUP BY t.k0;
CREATE FUNCTION fact.takings_asof(timestamp with time zone) RETURNS SETOF fact.takings_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT CAST(k0 AS int) AS "productid", CAST(CAST(SUM(m0) AS decimal(38,4)) AS decimal(38,4)) AS "amount" FROM (SELECT k0, SUM(m0) AS m0, SUM(m1) AS m1 FROM (SELECT "productid" AS k0, COALESCE(("amount"), (0)) AS m0, COALESCE(CAST("sourcerows" AS decimal), CAST(0 AS decimal)) AS m1 FROM "fact"."takings" f WHERE f."auditid" < COALESCE((SELECT COALESCE(p.CompactedFrom, p.AuditID) FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 9223372036854775807)) s GROUP BY k0 HAVING SUM(m0) <> 0 OR SUM(m1) <> 0) t GROUP BY k0) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.Takings has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.Takings has not been loaded yet.'
  WHEN $1 < x.LoadedTime THEN CONCAT(E'fact.Takings has no history before its load at ', x.LoadedTime, '.') ELSE COALESCE((SELECT MIN(CONCAT(E'fact.Takings has no totals between ', b.FromTime, ', when the pipeline file left it out or changed it, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < $1 AND (b.ToTime IS NULL OR $1 < b.ToTime)), (SELECT CONCAT(E'fact.Takings has no totals between ', p.FromTime, ' and ', p.CommitTime, ': a resync corrected that span, as audit id ', p.AuditID, '.')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.AuditID = (SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = E'sales' AND p.CommitTime > $1 ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY) AND p.Kind = 'resync' AND p.FromTime < $1
  AND EXISTS (SELECT 1 FROM "fact"."takings" f WHERE f."auditid" = p.AuditID))) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'Takings')))) IS NULL$_$;
CREATE FUNCTION fact.takings_asofaudit(bigint) RETURNS SETOF fact.takings_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT CAST(k0 AS int) AS "productid", CAST(CAST(SUM(m0) AS decimal(38,4)) AS decimal(38,4)) AS "amount" FROM (SELECT k0, SUM(m0) AS m0, SUM(m1) AS m1 FROM (SELECT "productid" AS k0, COALESCE(("amount"), (0)) AS m0, COALESCE(CAST("sourcerows" AS decimal), CAST(0 AS decimal)) AS m1 FROM "fact"."takings" f WHERE f."auditid" <= $1) s GROUP BY k0 HAVING SUM(m0) <> 0 OR SUM(m1) <> 0) t GROUP BY k0) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.Takings has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.Takings has not been loaded yet.'
  WHEN $1 < x.LoadedAuditID THEN CONCAT(E'fact.Takings has no history before its load, audit id ', x.LoadedAuditID, '.') ELSE COALESCE((SELECT MIN(CONCAT(E'fact.Takings has no totals between ', b.FromAuditID, ', when the pipeline file left it out or changed it, and its next load.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromAuditID < $1 AND (b.ToAuditID IS NULL OR $1 < b.ToAuditID)), (SELECT CONCAT(E'fact.Takings has no totals as of audit id ', $1, ', which compaction has removed. The next is ', p.AuditID, '.')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.CompactedFrom <= $1 AND p.AuditID =
  (SELECT MIN(n.AuditID) FROM tidemark.Publish n WHERE n.Pipeline = x.Pipeline AND n.AuditID > $1))) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'Takings')))) IS NULL$_$;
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
CREATE TABLE fact.bycategory_afterclose (
    saledate date,
    channel text,
    category character varying(20),
    total numeric(38,4),
    lines numeric(38,0),
    auditid bigint NOT NULL
);
CREATE TABLE fact.edited (
    productid integer,
    units bigint,
    auditid bigint NOT NULL,
    total numeric(38,4)
);
CREATE TABLE fact.margin_afterclose (
    saledate date,
    region character varying(20),
    products_of integer,
    margin numeric(38,4),
    sourcerows numeric(38,0),
    auditid bigint NOT NULL
);
CREATE TABLE fact.shipped_afterclose (
    shipdate date,
    productid integer,
    total numeric(38,4),
    net numeric(38,4),
    lines numeric(38,0),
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
    source character varying(300)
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
            WHEN (((w.state)::text = 'ACTIVE'::text) AND ((EXTRACT(epoch FROM (clock_timestamp() - w.heartbeat)))::integer < w.timeoutseconds)) THEN w.verdict
            WHEN (s.removed = 1) THEN 'removed'::character varying
            ELSE 'job down'::character varying
        END AS verdict,
    w.currentasof,
        CASE
            WHEN (s.removed = 1) THEN NULL::integer
            ELSE (EXTRACT(epoch FROM (clock_timestamp() - w.currentasof)))::integer
        END AS lagseconds,
    p.marklsn,
    p.marktime,
    p.publishedat,
    w.heartbeat,
    u.verifiedat,
    u.driftkeys,
    s.name AS source
   FROM (((tidemark.pipeline p
     LEFT JOIN tidemark.source s ON (((s.feed)::text = (p.name)::text)))
     LEFT JOIN tidemark.writer w ON ((((w.pipeline)::text = (p.name)::text) AND ((w.state)::text <> 'DISPLACED'::text))))
     LEFT JOIN tidemark.upkeep u ON (((u.pipeline)::text = (p.name)::text)));
CREATE TABLE tidemark.hidden_10 (
    k0 bigint,
    k1 bigint,
    k2 numeric(38,4),
    k3 bigint,
    keyhash bigint,
    m0 bigint,
    version bigint NOT NULL
);
CREATE TABLE tidemark.hidden_11 (
    k0 bigint,
    k1 character varying(450) COLLATE pg_catalog."C",
    k2 date,
    keyhash bigint,
    m0 bigint,
    version bigint NOT NULL
);
CREATE TABLE tidemark.hidden_12 (
    k0 bigint,
    k1 numeric(38,4),
    keyhash bigint,
    m0 bigint,
    version bigint NOT NULL
);
CREATE TABLE tidemark.hidden_13 (
    k0 character varying(450) COLLATE pg_catalog."C",
    k1 character varying(450) COLLATE pg_catalog."C",
    keyhash bigint,
    m0 bigint,
    version bigint NOT NULL
);
CREATE TABLE tidemark.hidden_17 (
    k0 character varying(450) COLLATE pg_catalog."C",
    k1 character varying(450) COLLATE pg_catalog."C",
    keyhash bigint,
    m0 bigint,
    version bigint NOT NULL
);
CREATE TABLE tidemark.hidden_18 (
    k0 character varying(450) COLLATE pg_catalog."C",
    k1 character varying(450) COLLATE pg_catalog."C",
    keyhash bigint,
    m0 bigint,
    version bigint NOT NULL
);
CREATE TABLE tidemark.hidden_4 (
    k0 bigint,
    k1 bigint,
    keyhash bigint,
    m0 numeric(38,4),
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
    publishedat timestamp with time zone NOT NULL,
    utcoffset integer,
    compactedfrom bigint,
    turn bigint,
    compactedfromturn bigint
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
CREATE TABLE tidemark.stage_10 (
    run bigint NOT NULL,
    increment bigint NOT NULL,
    batch bigint NOT NULL,
    batchrows integer NOT NULL,
    k0 bigint[],
    k1 bigint[],
    k2 numeric[],
    k3 bigint[],
    keyhash bigint[],
    m0 bigint[]
);
ALTER TABLE ONLY tidemark.stage_10 ALTER COLUMN k0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_10 ALTER COLUMN k1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_10 ALTER COLUMN k2 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_10 ALTER COLUMN k3 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_10 ALTER COLUMN keyhash SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_10 ALTER COLUMN m0 SET STORAGE EXTERNAL;
CREATE TABLE tidemark.stage_11 (
    run bigint NOT NULL,
    increment bigint NOT NULL,
    batch bigint NOT NULL,
    batchrows integer NOT NULL,
    k0 bigint[],
    k1 character varying[],
    k2 date[],
    keyhash bigint[],
    m0 bigint[]
);
ALTER TABLE ONLY tidemark.stage_11 ALTER COLUMN k0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_11 ALTER COLUMN k1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_11 ALTER COLUMN k2 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_11 ALTER COLUMN keyhash SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_11 ALTER COLUMN m0 SET STORAGE EXTERNAL;
CREATE TABLE tidemark.stage_12 (
    run bigint NOT NULL,
    increment bigint NOT NULL,
    batch bigint NOT NULL,
    batchrows integer NOT NULL,
    k0 bigint[],
    k1 numeric[],
    keyhash bigint[],
    m0 bigint[]
);
ALTER TABLE ONLY tidemark.stage_12 ALTER COLUMN k0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_12 ALTER COLUMN k1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_12 ALTER COLUMN keyhash SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_12 ALTER COLUMN m0 SET STORAGE EXTERNAL;
CREATE TABLE tidemark.stage_13 (
    run bigint NOT NULL,
    increment bigint NOT NULL,
    batch bigint NOT NULL,
    batchrows integer NOT NULL,
    k0 character varying[],
    k1 character varying[],
    keyhash bigint[],
    m0 bigint[]
);
ALTER TABLE ONLY tidemark.stage_13 ALTER COLUMN k0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_13 ALTER COLUMN k1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_13 ALTER COLUMN keyhash SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_13 ALTER COLUMN m0 SET STORAGE EXTERNAL;
CREATE TABLE tidemark.stage_14 (
    run bigint NOT NULL,
    increment bigint NOT NULL,
    batch bigint NOT NULL,
    batchrows integer NOT NULL,
    k0 bigint[],
    k1 numeric[],
    k2 date[],
    m0 bigint[],
    m1 numeric[],
    m2 bigint[],
    m3 bigint[],
    m4 bigint[]
);
ALTER TABLE ONLY tidemark.stage_14 ALTER COLUMN k0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_14 ALTER COLUMN k1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_14 ALTER COLUMN k2 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_14 ALTER COLUMN m0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_14 ALTER COLUMN m1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_14 ALTER COLUMN m2 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_14 ALTER COLUMN m3 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_14 ALTER COLUMN m4 SET STORAGE EXTERNAL;
CREATE TABLE tidemark.stage_15 (
    run bigint NOT NULL,
    increment bigint NOT NULL,
    batch bigint NOT NULL,
    batchrows integer NOT NULL,
    k0 bigint[],
    m0 numeric[],
    m1 bigint[]
);
ALTER TABLE ONLY tidemark.stage_15 ALTER COLUMN k0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_15 ALTER COLUMN m0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_15 ALTER COLUMN m1 SET STORAGE EXTERNAL;
CREATE TABLE tidemark.stage_16 (
    run bigint NOT NULL,
    increment bigint NOT NULL,
    batch bigint NOT NULL,
    batchrows integer NOT NULL,
    k0 bigint[],
    m0 numeric[],
    m1 bigint[]
);
ALTER TABLE ONLY tidemark.stage_16 ALTER COLUMN k0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_16 ALTER COLUMN m0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_16 ALTER COLUMN m1 SET STORAGE EXTERNAL;
CREATE TABLE tidemark.stage_17 (
    run bigint NOT NULL,
    increment bigint NOT NULL,
    batch bigint NOT NULL,
    batchrows integer NOT NULL,
    k0 character varying[],
    k1 character varying[],
    keyhash bigint[],
    m0 bigint[]
);
ALTER TABLE ONLY tidemark.stage_17 ALTER COLUMN k0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_17 ALTER COLUMN k1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_17 ALTER COLUMN keyhash SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_17 ALTER COLUMN m0 SET STORAGE EXTERNAL;
CREATE TABLE tidemark.stage_18 (
    run bigint NOT NULL,
    increment bigint NOT NULL,
    batch bigint NOT NULL,
    batchrows integer NOT NULL,
    k0 character varying[],
    k1 character varying[],
    keyhash bigint[],
    m0 bigint[]
);
ALTER TABLE ONLY tidemark.stage_18 ALTER COLUMN k0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_18 ALTER COLUMN k1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_18 ALTER COLUMN keyhash SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_18 ALTER COLUMN m0 SET STORAGE EXTERNAL;
CREATE TABLE tidemark.stage_19 (
    run bigint NOT NULL,
    increment bigint NOT NULL,
    batch bigint NOT NULL,
    batchrows integer NOT NULL,
    k0 bigint[],
    m0 bigint[],
    m1 numeric[]
);
ALTER TABLE ONLY tidemark.stage_19 ALTER COLUMN k0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_19 ALTER COLUMN m0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_19 ALTER COLUMN m1 SET STORAGE EXTERNAL;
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
CREATE TABLE tidemark.turn (
    pipeline character varying(300) NOT NULL,
    lastturn bigint DEFAULT 0 NOT NULL
);
CREATE TABLE util.hwm (
    captureinstance character varying(300) NOT NULL,
    maxlsn character varying(42) NOT NULL,
    numrecords bigint NOT NULL
);
INSERT INTO dim.audit VALUES (1, '2026-12-31 12:40:45.093711+00', 71);
INSERT INTO dim.audit VALUES (2, '2026-12-31 12:40:48.644224+00', 67);
INSERT INTO dim.audit VALUES (3, '2026-12-31 12:43:10.953322+00', 4);
INSERT INTO dim.audit VALUES (4, '2026-12-31 12:44:18.521354+00', 0);
INSERT INTO dim.audit VALUES (5, '2026-12-31 12:45:34.205294+00', 0);
INSERT INTO dim.audit VALUES (6, '2026-12-31 12:46:37.508256+00', 0);
INSERT INTO dim.audit VALUES (7, '2026-12-31 12:46:44.808643+00', 37);
INSERT INTO fact.bycategory VALUES ('2023-01-15', 'STORE', 'Bikes', 36.3636, 1, 1);
INSERT INTO fact.bycategory VALUES ('2022-11-15', 'WEB', 'Bikes', 24.2424, 1, 1);
INSERT INTO fact.bycategory VALUES ('2022-05-15', 'STORE', NULL, 4.0404, 1, 1);
INSERT INTO fact.bycategory VALUES ('2022-07-15', 'WEB', 'Bikes', 16.1616, 1, 1);
INSERT INTO fact.bycategory VALUES ('2023-05-15', 'STORE', NULL, 56.5656, 1, 1);
INSERT INTO fact.bycategory VALUES ('2022-05-15', 'STORE', 'Bikes', 1.0101, 1, 1);
INSERT INTO fact.bycategory VALUES ('2023-07-15', 'WEB', 'Bikes', 16.1616, 1, 1);
INSERT INTO fact.bycategory VALUES ('2022-09-15', 'STORE', 'Bikes', 0.0000, 1, 1);
INSERT INTO fact.bycategory VALUES ('2023-01-15', 'STORE', NULL, 0.0000, 1, 1);
INSERT INTO fact.bycategory VALUES ('2022-09-15', 'STORE', NULL, 6.0606, 1, 1);
INSERT INTO fact.bycategory VALUES ('2023-05-15', 'STORE', 'Bikes', 39.3939, 1, 1);
INSERT INTO fact.bycategory VALUES ('2022-05-15', 'STORE', 'Bikes', -1.0101, -1, 2);
INSERT INTO fact.bycategory VALUES ('2022-05-15', 'STORE', 'Parts', 1.0101, 1, 2);
INSERT INTO fact.bycategory VALUES ('2022-05-15', 'STORE', NULL, 2.0000, 0, 2);
INSERT INTO fact.bycategory VALUES ('2022-07-15', 'WEB', 'Bikes', -16.1616, -1, 2);
INSERT INTO fact.bycategory VALUES ('2022-09-15', 'STORE', 'Bikes', 0.0000, -1, 2);
INSERT INTO fact.bycategory VALUES ('2022-09-15', 'STORE', 'Parts', 0.0000, 1, 2);
INSERT INTO fact.bycategory VALUES ('2022-09-15', 'STORE', NULL, 1.0000, 0, 2);
INSERT INTO fact.bycategory VALUES ('2022-11-15', 'WEB', 'Bikes', 3.0000, 0, 2);
INSERT INTO fact.bycategory VALUES ('2023-01-15', 'STORE', 'Bikes', -36.3636, -1, 2);
INSERT INTO fact.bycategory VALUES ('2023-01-15', 'STORE', 'Parts', 36.3636, 1, 2);
INSERT INTO fact.bycategory VALUES ('2023-05-15', 'STORE', 'Bikes', -39.3939, -1, 2);
INSERT INTO fact.bycategory VALUES ('2023-05-15', 'STORE', 'Parts', 39.3939, 1, 2);
INSERT INTO fact.bycategory VALUES ('2023-05-15', 'STORE', NULL, 4.0000, 0, 2);
INSERT INTO fact.bycategory VALUES ('2023-07-15', 'WEB', 'Bikes', 1.0000, 0, 2);
INSERT INTO fact.bycategory VALUES ('2023-05-15', 'PHONE', 'Parts', 39.3939, 1, 7);
INSERT INTO fact.bycategory VALUES ('2023-05-15', 'PHONE', NULL, 90.8484, 1, 7);
INSERT INTO fact.bycategory VALUES ('2023-05-15', 'STORE', 'Parts', -39.3939, -1, 7);
INSERT INTO fact.bycategory VALUES ('2023-05-15', 'STORE', NULL, -60.5656, -1, 7);
INSERT INTO fact.bycategory_afterclose VALUES ('2022-05-15', 'STORE', 'Parts', 2.0202, 0, 7);
INSERT INTO fact.bycategory_afterclose VALUES ('2022-09-15', 'PHONE', 'Parts', 0.0000, 1, 7);
INSERT INTO fact.bycategory_afterclose VALUES ('2022-09-15', 'PHONE', NULL, 7.0606, 1, 7);
INSERT INTO fact.bycategory_afterclose VALUES ('2022-09-15', 'STORE', 'Parts', 0.0000, -1, 7);
INSERT INTO fact.bycategory_afterclose VALUES ('2022-09-15', 'STORE', NULL, -7.0606, -1, 7);
INSERT INTO fact.byregion VALUES ('web', 'North', 2, 1);
INSERT INTO fact.byregion VALUES ('web', NULL, 2, 1);
INSERT INTO fact.byregion VALUES ('store', 'South', 2, 1);
INSERT INTO fact.byregion VALUES ('store', 'South', -2, 2);
INSERT INTO fact.byregion VALUES ('store', 'West', 2, 2);
INSERT INTO fact.byregion VALUES ('phone', 'North', 2, 7);
INSERT INTO fact.channels VALUES ('South', 'store', 2, 1);
INSERT INTO fact.channels VALUES (NULL, 'web', 1, 1);
INSERT INTO fact.channels VALUES ('North', 'web', 2, 1);
INSERT INTO fact.channels VALUES ('South', 'store', -2, 2);
INSERT INTO fact.channels VALUES ('West', 'store', 2, 2);
INSERT INTO fact.channels VALUES (NULL, 'web', -1, 2);
INSERT INTO fact.channels VALUES (NULL, NULL, 1, 2);
INSERT INTO fact.channels VALUES ('North', 'phone', 2, 7);
INSERT INTO fact.edited VALUES (3, 6, 1, NULL);
INSERT INTO fact.edited VALUES (0, 10, 1, NULL);
INSERT INTO fact.edited VALUES (2, 10, 1, NULL);
INSERT INTO fact.edited VALUES (1, 10, 1, NULL);
INSERT INTO fact.edited VALUES (3, -3, 2, NULL);
INSERT INTO fact.edited VALUES (3, 0, 3, 25.2525);
INSERT INTO fact.edited VALUES (0, 0, 3, 90.8080);
INSERT INTO fact.edited VALUES (2, 0, 3, 131.2120);
INSERT INTO fact.edited VALUES (1, 0, 3, 111.1110);
INSERT INTO fact.edited VALUES (2, 2, 7, 30.2828);
INSERT INTO fact.edited VALUES (3, 2, 7, 14.1414);
INSERT INTO fact.edited VALUES (1, 2, 7, 2.0202);
INSERT INTO fact.edited_totals VALUES (0, 10, 90.8080);
INSERT INTO fact.edited_totals VALUES (2, 12, 161.4948);
INSERT INTO fact.edited_totals VALUES (3, 5, 39.3939);
INSERT INTO fact.edited_totals VALUES (1, 12, 113.1312);
INSERT INTO fact.grand VALUES (347.4744, 0.90, 1);
INSERT INTO fact.grand VALUES (10.9091, 0.00, 2);
INSERT INTO fact.grand VALUES (46.4444, 0.00, 7);
INSERT INTO fact.margin VALUES ('2022-07-15', NULL, 0, -1.8384, 1, 1);
INSERT INTO fact.margin VALUES ('2023-07-15', 'North', 0, 11.6616, 1, 1);
INSERT INTO fact.margin VALUES ('2023-05-15', NULL, 2, 51.5656, 1, 1);
INSERT INTO fact.margin VALUES ('2022-09-15', NULL, 2, 4.8106, 1, 1);
INSERT INTO fact.margin VALUES ('2022-05-15', 'South', 2, 1.5404, 1, 1);
INSERT INTO fact.margin VALUES ('2022-11-15', 'North', 0, 10.7424, 1, 1);
INSERT INTO fact.margin VALUES ('2023-01-15', 'South', 1, 28.3636, 1, 1);
INSERT INTO fact.margin VALUES ('2022-09-15', NULL, 1, 0.0000, 1, 1);
INSERT INTO fact.margin VALUES ('2023-01-15', 'South', 2, 0.0000, 1, 1);
INSERT INTO fact.margin VALUES ('2022-05-15', 'South', 1, -0.9899, 1, 1);
INSERT INTO fact.margin VALUES ('2023-05-15', NULL, 1, 33.3939, 1, 1);
INSERT INTO fact.margin VALUES ('2022-05-15', 'South', 1, 0.9899, -1, 2);
INSERT INTO fact.margin VALUES ('2022-05-15', 'South', 2, -1.5404, -1, 2);
INSERT INTO fact.margin VALUES ('2022-05-15', 'West', 1, -1.9899, 1, 2);
INSERT INTO fact.margin VALUES ('2022-05-15', 'West', 2, 3.5404, 1, 2);
INSERT INTO fact.margin VALUES ('2022-07-15', NULL, 0, 1.8384, -1, 2);
INSERT INTO fact.margin VALUES ('2022-09-15', NULL, 2, 1.0000, 0, 2);
INSERT INTO fact.margin VALUES ('2022-11-15', 'North', 0, 3.0000, 0, 2);
INSERT INTO fact.margin VALUES ('2023-01-15', 'South', 1, -28.3636, -1, 2);
INSERT INTO fact.margin VALUES ('2023-01-15', 'South', 2, 0.0000, -1, 2);
INSERT INTO fact.margin VALUES ('2023-01-15', 'West', 1, 24.3636, 1, 2);
INSERT INTO fact.margin VALUES ('2023-01-15', 'West', 2, 0.0000, 1, 2);
INSERT INTO fact.margin VALUES ('2023-05-15', NULL, 1, -3.0000, 0, 2);
INSERT INTO fact.margin VALUES ('2023-05-15', NULL, 2, 4.0000, 0, 2);
INSERT INTO fact.margin VALUES ('2023-07-15', 'North', 0, 1.0000, 0, 2);
INSERT INTO fact.margin VALUES ('2023-05-15', 'North', 1, 30.3939, 1, 7);
INSERT INTO fact.margin VALUES ('2023-05-15', 'North', 2, 83.3484, 1, 7);
INSERT INTO fact.margin VALUES ('2023-05-15', NULL, 1, -30.3939, -1, 7);
INSERT INTO fact.margin VALUES ('2023-05-15', NULL, 2, -55.5656, -1, 7);
INSERT INTO fact.margin_afterclose VALUES ('2022-05-15', 'West', 1, -3.9798, 0, 7);
INSERT INTO fact.margin_afterclose VALUES ('2022-09-15', 'North', 1, 0.0000, 1, 7);
INSERT INTO fact.margin_afterclose VALUES ('2022-09-15', 'North', 2, 5.8106, 1, 7);
INSERT INTO fact.margin_afterclose VALUES ('2022-09-15', NULL, 1, 0.0000, -1, 7);
INSERT INTO fact.margin_afterclose VALUES ('2022-09-15', NULL, 2, -5.8106, -1, 7);
INSERT INTO fact.prices VALUES (2, 4.0404, '2022-11-01', 1, 2.0202, 1, 2, 1, 1);
INSERT INTO fact.prices VALUES (1, 0.0000, '2022-11-21', 1, 5.0505, 1, 0, 1, 1);
INSERT INTO fact.prices VALUES (3, 0.0000, '2023-02-09', 0, 15.1515, 1, 0, 1, 1);
INSERT INTO fact.prices VALUES (2, 54.5454, '2023-03-01', 0, 18.1818, 1, 3, 1, 1);
INSERT INTO fact.prices VALUES (0, 24.2424, '2023-01-20', 0, 12.1212, 1, 2, 1, 1);
INSERT INTO fact.prices VALUES (2, 6.0606, '2022-12-11', 0, 6.0606, 1, 1, 1, 1);
INSERT INTO fact.prices VALUES (3, 9.0909, '2022-11-21', 0, 3.0303, 1, 3, 1, 1);
INSERT INTO fact.prices VALUES (3, 11.1111, '2022-12-31', 1, 11.1111, 1, 1, 1, 1);
INSERT INTO fact.prices VALUES (1, 1.0101, '2022-11-01', 1, 1.0101, 1, 1, 1, 1);
INSERT INTO fact.prices VALUES (1, 34.3434, '2023-02-09', 1, 17.1717, 1, 2, 1, 1);
INSERT INTO fact.prices VALUES (0, 24.2424, '2022-12-11', 1, 8.0808, 1, 3, 1, 1);
INSERT INTO fact.prices VALUES (0, 16.1616, '2022-11-21', 1, 4.0404, 1, 4, 1, 1);
INSERT INTO fact.prices VALUES (1, 36.3636, '2022-12-31', 0, 9.0909, 1, 4, 1, 1);
INSERT INTO fact.prices VALUES (0, 16.1616, '2023-02-09', 1, 16.1616, 1, 1, 1, 1);
INSERT INTO fact.prices VALUES (2, 0.0000, '2022-12-31', 1, 10.1010, 1, 0, 1, 1);
INSERT INTO fact.prices VALUES (1, 39.3939, '2023-01-20', 1, 13.1313, 1, 3, 1, 1);
INSERT INTO fact.prices VALUES (3, 14.1414, '2022-12-11', 1, 7.0707, 1, 2, 1, 1);
INSERT INTO fact.prices VALUES (2, 56.5656, '2023-01-20', 1, 14.1414, 1, 4, 1, 1);
INSERT INTO fact.prices VALUES (0, 17.1616, '2023-02-09', 1, 17.1616, 1, 1, 1, 2);
INSERT INTO fact.prices VALUES (0, 27.2424, '2022-12-11', 1, 9.0808, 1, 3, 1, 2);
INSERT INTO fact.prices VALUES (2, 6.0606, '2022-12-11', 0, -6.0606, -1, -1, -1, 2);
INSERT INTO fact.prices VALUES (2, 60.5656, '2023-01-20', 1, 15.1414, 1, 4, 1, 2);
INSERT INTO fact.prices VALUES (2, 4.0404, '2022-11-01', -1, -2.0202, -1, -2, -1, 2);
INSERT INTO fact.prices VALUES (0, 16.1616, '2022-11-21', -1, -4.0404, -1, -4, -1, 2);
INSERT INTO fact.prices VALUES (2, 54.5454, '2023-03-01', 0, -18.1818, -1, -3, -1, 2);
INSERT INTO fact.prices VALUES (0, 20.1616, '2022-11-21', 1, 5.0404, 1, 4, 1, 2);
INSERT INTO fact.prices VALUES (0, 24.2424, '2022-12-11', -1, -8.0808, -1, -3, -1, 2);
INSERT INTO fact.prices VALUES (3, 9.0909, '2022-11-21', 0, -3.0303, -1, -3, -1, 2);
INSERT INTO fact.prices VALUES (0, 16.1616, '2023-02-09', -1, -16.1616, -1, -1, -1, 2);
INSERT INTO fact.prices VALUES (2, 6.0404, '2022-11-01', 1, 3.0202, 1, 2, 1, 2);
INSERT INTO fact.prices VALUES (2, 56.5656, '2023-01-20', -1, -14.1414, -1, -4, -1, 2);
INSERT INTO fact.prices VALUES (2, 7.0606, '2022-12-11', 0, 7.0606, 1, 1, 1, 2);
INSERT INTO fact.prices VALUES (0, 26.2424, '2023-01-20', 0, 13.1212, 1, 2, 1, 2);
INSERT INTO fact.prices VALUES (2, 0.0000, '2022-12-31', 0, 1.0000, 0, 0, 0, 2);
INSERT INTO fact.prices VALUES (2, 57.5454, '2023-03-01', 0, 19.1818, 1, 3, 1, 2);
INSERT INTO fact.prices VALUES (0, 24.2424, '2023-01-20', 0, -12.1212, -1, -2, -1, 2);
INSERT INTO fact.prices VALUES (1, 1.0101, '2022-11-01', -1, -1.0101, -1, -1, -1, 7);
INSERT INTO fact.prices VALUES (2, 90.8484, '2023-01-20', 1, 15.1414, 1, 6, 1, 7);
INSERT INTO fact.prices VALUES (2, 60.5656, '2023-01-20', -1, -15.1414, -1, -4, -1, 7);
INSERT INTO fact.prices VALUES (3, 14.1414, '2022-12-11', -1, -7.0707, -1, -2, -1, 7);
INSERT INTO fact.prices VALUES (3, 28.2828, '2022-12-11', 1, 7.0707, 1, 4, 1, 7);
INSERT INTO fact.prices VALUES (1, 3.0303, '2022-11-01', 1, 1.0101, 1, 3, 1, 7);
INSERT INTO fact.refunded VALUES (0, 5.0000, 1);
INSERT INTO fact.refunded VALUES (2, 9.9900, 2);
INSERT INTO fact.refunded VALUES (1, 7.0000, 7);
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
INSERT INTO fact.shipped VALUES ('2023-01-20', 2, 30.2828, 27.2546, 0, 7);
INSERT INTO fact.shipped_afterclose VALUES ('2022-12-11', 3, 14.1414, 13.4344, 0, 7);
INSERT INTO fact.shipped_afterclose VALUES ('2022-11-01', 1, 2.0202, 1.9192, 0, 7);
INSERT INTO fact.takings VALUES (3, 34.3434, 4, 1);
INSERT INTO fact.takings VALUES (0, 75.8080, 5, 1);
INSERT INTO fact.takings VALUES (2, 121.2120, 6, 1);
INSERT INTO fact.takings VALUES (1, 111.1110, 7, 1);
INSERT INTO fact.takings VALUES (0, 10.0000, 0, 2);
INSERT INTO fact.takings VALUES (3, -9.0909, -1, 2);
INSERT INTO fact.takings VALUES (2, 0.0100, 1, 2);
INSERT INTO fact.takings VALUES (3, 14.1414, 0, 7);
INSERT INTO fact.takings VALUES (1, -4.9798, -1, 7);
INSERT INTO fact.takings VALUES (2, 30.2828, 0, 7);
INSERT INTO tidemark.capture VALUES ('sales', 'shop', 'Lines', 17192, 'shop_Lines', 17289, '2026-12-31T12:39:41.497');
INSERT INTO tidemark.capture VALUES ('sales', 'shop', 'Refunds', 17198, 'shop_Refunds', 17300, '2026-12-31T12:39:41.537');
INSERT INTO tidemark.capture VALUES ('sales', 'shop', 'Orders', 17187, 'shop_Orders', 17278, '2026-12-31T12:39:41.45');
INSERT INTO tidemark.capture VALUES ('sales', 'shop', 'Products', 17182, 'shop_Products', 17267, '2026-12-31T12:39:41.407');
INSERT INTO tidemark.capture VALUES ('sales', 'shop', 'Customers', 17177, 'shop_Customers', 17256, '2026-12-31T12:39:41.37');
INSERT INTO tidemark.fact VALUES (2, 'sales', 'fact', 'Grand', '{"table":{"schema":"fact","name":"Grand"},"inputs":[{"source":{"schema":"shop","name":"Lines"},"where":"","joinKeys":[],"dimensions":[],"measures":[{"name":"Total","expression":"( cast ( ( ( [quantity] ) :: numeric * [price] ) as numeric ( 19 , 4 ) ) )","type":{"kind":"DECIMAL","size":19,"scale":4}},{"name":"Discount","expression":"[discount]","type":{"kind":"DECIMAL","size":5,"scale":2}}],"columns":[{"name":"discount","type":{"kind":"DECIMAL","size":5,"scale":2},"nullable":true,"unicode":false},{"name":"price","type":{"kind":"DECIMAL","size":19,"scale":4},"nullable":true,"unicode":false},{"name":"quantity","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false}]}]}', 'LIVE', '2026-12-31 12:40:41.65+00', 1, '{"totalsTable":false,"plainText":true,"lateMeasures":[],"renamed":{},"bySource":false}', NULL, NULL, NULL);
INSERT INTO tidemark.fact VALUES (3, 'sales', 'fact', 'Refunded', '{"table":{"schema":"fact","name":"Refunded"},"inputs":[{"source":{"schema":"shop","name":"Refunds"},"where":"","joinKeys":[],"dimensions":[{"name":"ProductID","expression":"[productid]","type":{"kind":"INTEGER","size":10,"scale":0}}],"measures":[{"name":"Amount","expression":"[amount]","type":{"kind":"DECIMAL","size":19,"scale":4}}],"columns":[{"name":"amount","type":{"kind":"DECIMAL","size":19,"scale":4},"nullable":true,"unicode":false},{"name":"productid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false}]}]}', 'LIVE', '2026-12-31 12:40:41.65+00', 1, '{"totalsTable":false,"plainText":true,"lateMeasures":[],"renamed":{},"bySource":false}', NULL, NULL, NULL);
INSERT INTO tidemark.fact VALUES (6, 'sales', 'fact', 'Edited', '{"table":{"schema":"fact","name":"Edited"},"inputs":[{"source":{"schema":"shop","name":"Lines"},"where":"","joinKeys":[],"dimensions":[{"name":"ProductID","expression":"[productid]","type":{"kind":"INTEGER","size":10,"scale":0}}],"measures":[{"name":"Units","expression":"[quantity]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"Total","expression":"( cast ( ( ( [quantity] ) :: numeric * [price] ) as numeric ( 19 , 4 ) ) )","type":{"kind":"DECIMAL","size":19,"scale":4}}],"columns":[{"name":"price","type":{"kind":"DECIMAL","size":19,"scale":4},"nullable":true,"unicode":false},{"name":"productid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"quantity","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false}]}]}', 'LIVE', '2026-12-31 12:40:41.65+00', 1, '{"totalsTable":true,"plainText":true,"lateMeasures":["Total"],"renamed":{"Quantity":"Units"},"bySource":false}', NULL, NULL, NULL);
INSERT INTO tidemark.fact VALUES (5, 'sales', 'fact', 'ByRegion', '{"table":{"schema":"fact","name":"ByRegion"},"inputs":[{"source":{"schema":"shop","name":"Orders"},"where":"","joinKeys":[{"name":"Customer","expression":"[customer]","type":{"kind":"TEXT","size":10,"scale":0}}],"dimensions":[{"name":"Channel","expression":"[channel]","type":{"kind":"TEXT","size":10,"scale":0}}],"measures":[{"name":"Orders","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"channel","type":{"kind":"TEXT","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"customer","type":{"kind":"TEXT","size":10,"scale":0},"nullable":true,"unicode":false}]},{"source":{"schema":"shop","name":"Customers"},"where":"","joinKeys":[{"name":"Code","expression":"[code]","type":{"kind":"TEXT","size":10,"scale":0}}],"dimensions":[{"name":"Region","expression":"[region]","type":{"kind":"TEXT","size":20,"scale":0}}],"measures":[{"name":"rows","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"code","type":{"kind":"TEXT","size":10,"scale":0},"nullable":false,"unicode":false},{"name":"region","type":{"kind":"TEXT","size":20,"scale":0},"nullable":true,"unicode":false}]}]}', 'LIVE', '2026-12-31 12:40:41.65+00', 1, '{"totalsTable":false,"plainText":true,"lateMeasures":[],"renamed":{},"bySource":false}', NULL, NULL, NULL);
INSERT INTO tidemark.fact VALUES (1, 'sales', 'fact', 'Shipped', '{"table":{"schema":"fact","name":"Shipped"},"inputs":[{"source":{"schema":"shop","name":"Lines"},"where":"[quantity] <> 0","joinKeys":[],"dimensions":[{"name":"ShipDate","expression":"[shipdate]","type":{"kind":"DATE","size":0,"scale":0}},{"name":"ProductID","expression":"[productid]","type":{"kind":"INTEGER","size":10,"scale":0}}],"measures":[{"name":"Total","expression":"( cast ( ( ( [quantity] ) :: numeric * [price] ) as numeric ( 19 , 4 ) ) )","type":{"kind":"DECIMAL","size":19,"scale":4}},{"name":"Net","expression":"cast ( ( cast ( ( ( [quantity] ) :: numeric * [price] ) as numeric ( 19 , 4 ) ) ) * ( 1 - [discount] ) as decimal ( 19 , 4 ) )","type":{"kind":"DECIMAL","size":19,"scale":4}},{"name":"Lines","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"discount","type":{"kind":"DECIMAL","size":5,"scale":2},"nullable":true,"unicode":false},{"name":"price","type":{"kind":"DECIMAL","size":19,"scale":4},"nullable":true,"unicode":false},{"name":"productid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"quantity","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"shipdate","type":{"kind":"DATE","size":0,"scale":0},"nullable":true,"unicode":false}]}]}', 'LIVE', '2026-12-31 12:40:41.65+00', 1, '{"totalsTable":false,"plainText":true,"lateMeasures":[],"renamed":{},"bySource":false}', '{"dimension":"ShipDate","before":"2023-01-01","name":null,"checksum":{"dimensions":["ShipDate","ProductID"],"measures":["Total","Net","Lines"],"sums":["27420522582203827044515653758573436131294.288","16799710311322773397289535166144746212101.5946","1736347326726370218581628621444495522414"]}}', 2, NULL);
INSERT INTO tidemark.fact VALUES (7, 'sales', 'fact', 'Margin', '{"table":{"schema":"fact","name":"Margin"},"inputs":[{"source":{"schema":"shop","name":"Lines"},"where":"","joinKeys":[],"dimensions":[{"name":"orderid","expression":"[orderid]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"productid","expression":"[productid]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"total","expression":"( cast ( ( ( [quantity] ) :: numeric * [price] ) as numeric ( 19 , 4 ) ) )","type":{"kind":"DECIMAL","size":19,"scale":4}},{"name":"quantity","expression":"[quantity]","type":{"kind":"INTEGER","size":10,"scale":0}}],"measures":[{"name":"1","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"orderid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"price","type":{"kind":"DECIMAL","size":19,"scale":4},"nullable":true,"unicode":false},{"name":"productid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"quantity","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false}]},{"source":{"schema":"shop","name":"Orders"},"where":"( [status] <> 6 )","joinKeys":[],"dimensions":[{"name":"orderid","expression":"[orderid]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"customer","expression":"[customer]","type":{"kind":"TEXT","size":10,"scale":0}},{"name":"CAST([orderdate] AS date)","expression":"cast ( [orderdate] as date )","type":{"kind":"DATE","size":0,"scale":0}}],"measures":[{"name":"1","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"customer","type":{"kind":"TEXT","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"orderdate","type":{"kind":"TIMESTAMP","size":0,"scale":6},"nullable":true,"unicode":false},{"name":"orderid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":false,"unicode":false},{"name":"status","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false}]},{"source":{"schema":"shop","name":"Products"},"where":"","joinKeys":[],"dimensions":[{"name":"id","expression":"[id]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"cost","expression":"[cost]","type":{"kind":"DECIMAL","size":19,"scale":4}}],"measures":[{"name":"1","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"cost","type":{"kind":"DECIMAL","size":19,"scale":4},"nullable":true,"unicode":false},{"name":"id","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":false,"unicode":false}]},{"source":{"schema":"shop","name":"Customers"},"where":"","joinKeys":[],"dimensions":[{"name":"code","expression":"[code]","type":{"kind":"TEXT","size":10,"scale":0}},{"name":"region","expression":"[region]","type":{"kind":"TEXT","size":20,"scale":0}}],"measures":[{"name":"1","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"code","type":{"kind":"TEXT","size":10,"scale":0},"nullable":false,"unicode":false},{"name":"region","type":{"kind":"TEXT","size":20,"scale":0},"nullable":true,"unicode":false}]}],"query":{"dimensions":[{"name":"SaleDate","expression":"","type":{"kind":"DATE","size":0,"scale":0}},{"name":"Region","expression":"","type":{"kind":"TEXT","size":20,"scale":0}},{"name":"Products_Of","expression":"","type":{"kind":"INTEGER","size":10,"scale":0}}],"measures":[{"name":"Margin","expression":"","type":{"kind":"DECIMAL","size":31,"scale":4}},{"name":"SourceRows","expression":"","type":{"kind":"INTEGER","size":10,"scale":0}}],"branches":[{"join":{"required":[0,1,2],"optional":[{"required":[3],"optional":[],"conditions":[{"op":"COMPARE","text":"=","args":[{"op":"STORED","text":"k0","args":[],"type":{"name":"varchar","size":10,"scale":0},"input":3},{"op":"STORED","text":"k1","args":[],"type":{"name":"varchar","size":10,"scale":0},"input":1}],"type":{"name":"condition","size":0,"scale":0},"input":-1}]}],"conditions":[{"op":"COMPARE","text":"=","args":[{"op":"STORED","text":"k0","args":[],"type":{"name":"int","size":10,"scale":0},"input":1},{"op":"STORED","text":"k0","args":[],"type":{"name":"int","size":10,"scale":0},"input":0}],"type":{"name":"condition","size":0,"scale":0},"input":-1},{"op":"COMPARE","text":"=","args":[{"op":"STORED","text":"k0","args":[],"type":{"name":"int","size":10,"scale":0},"input":2},{"op":"STORED","text":"k1","args":[],"type":{"name":"int","size":10,"scale":0},"input":0}],"type":{"name":"condition","size":0,"scale":0},"input":-1}]},"dimensions":[{"op":"STORED","text":"k2","args":[],"type":{"name":"date","size":0,"scale":0},"input":1},{"op":"STORED","text":"k1","args":[],"type":{"name":"varchar","size":20,"scale":0},"input":3},{"op":"STORED","text":"k1","args":[],"type":{"name":"int","size":10,"scale":0},"input":0}],"measures":[{"value":{"op":"ARITHMETIC","text":"-","args":[{"op":"STORED","text":"k2","args":[],"type":{"name":"decimal","size":19,"scale":4},"input":0},{"op":"ARITHMETIC","text":"*","args":[{"op":"STORED","text":"k3","args":[],"type":{"name":"int","size":10,"scale":0},"input":0},{"op":"STORED","text":"k1","args":[],"type":{"name":"decimal","size":19,"scale":4},"input":2}],"type":{"name":"decimal","size":30,"scale":4},"input":-1}],"type":{"name":"decimal","size":31,"scale":4},"input":-1},"summedIn":-1},{"value":{"op":"STORED","text":"m0","args":[],"type":{"name":"bigint","size":10,"scale":0},"input":0},"summedIn":0}]}],"view":{"columns":[{"name":"SaleDate","expression":"","type":{"kind":"DATE","size":0,"scale":0}},{"name":"Region","expression":"","type":{"kind":"TEXT","size":20,"scale":0}},{"name":"Margin","expression":"","type":{"kind":"DECIMAL","size":38,"scale":4}},{"name":"Products","expression":"","type":{"kind":"INTEGER","size":19,"scale":0}}],"selects":[{"values":[{"op":"STORED","text":"k0","args":[],"type":{"name":"date","size":0,"scale":0},"input":-1},{"op":"STORED","text":"k1","args":[],"type":{"name":"varchar","size":20,"scale":0},"input":-1},{"op":"AGGREGATE","text":"SUM","args":[{"op":"STORED","text":"m0","args":[],"type":{"name":"decimal","size":31,"scale":4},"input":-1}],"type":{"name":"decimal","size":38,"scale":4},"input":-1},{"op":"AGGREGATE","text":"COUNT DISTINCT","args":[{"op":"STORED","text":"k2","args":[],"type":{"name":"int","size":10,"scale":0},"input":-1}],"type":{"name":"bigint","size":10,"scale":0},"input":-1}],"where":null,"groupBy":[{"op":"STORED","text":"k0","args":[],"type":{"name":"date","size":0,"scale":0},"input":-1},{"op":"STORED","text":"k1","args":[],"type":{"name":"varchar","size":20,"scale":0},"input":-1}],"having":null}]}}}', 'LIVE', '2026-12-31 12:40:41.65+00', 1, '{"totalsTable":false,"plainText":true,"lateMeasures":[],"renamed":{},"bySource":false}', '{"dimension":"SaleDate","before":"2023-01-01","name":null,"checksum":{"dimensions":["SaleDate","Region","Products_Of"],"measures":["Margin","SourceRows"],"sums":["3885672845377097312908086625123501711708.0565","552919118112463384571008401037742588242"]}}', 5, NULL);
INSERT INTO tidemark.fact VALUES (8, 'sales', 'fact', 'Prices', '{"table":{"schema":"fact","name":"Prices"},"inputs":[{"source":{"schema":"shop","name":"Lines"},"where":"","joinKeys":[],"dimensions":[{"name":"productid","expression":"[productid]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"total","expression":"( cast ( ( ( [quantity] ) :: numeric * [price] ) as numeric ( 19 , 4 ) ) )","type":{"kind":"DECIMAL","size":19,"scale":4}},{"name":"shipdate","expression":"[shipdate]","type":{"kind":"DATE","size":0,"scale":0}}],"measures":[{"name":"CASE WHEN (NOT ([discount] IS NULL)) THEN 1 ELSE NULL END","expression":"case when ( not ( [discount] is null ) ) then 1 else null end","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"price","expression":"[price]","type":{"kind":"DECIMAL","size":19,"scale":4}},{"name":"CASE WHEN (NOT ([price] IS NULL)) THEN 1 ELSE NULL END","expression":"case when ( not ( [price] is null ) ) then 1 else null end","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"quantity","expression":"[quantity]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"1","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"discount","type":{"kind":"DECIMAL","size":5,"scale":2},"nullable":true,"unicode":false},{"name":"price","type":{"kind":"DECIMAL","size":19,"scale":4},"nullable":true,"unicode":false},{"name":"productid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"quantity","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"shipdate","type":{"kind":"DATE","size":0,"scale":0},"nullable":true,"unicode":false}]}],"query":{"dimensions":[{"name":"ProductID","expression":"","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"Lowest_Of","expression":"","type":{"kind":"DECIMAL","size":19,"scale":4}},{"name":"Latest_Of","expression":"","type":{"kind":"DATE","size":0,"scale":0}}],"measures":[{"name":"Discounted","expression":"","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"Mean_Sum","expression":"","type":{"kind":"DECIMAL","size":19,"scale":4}},{"name":"Mean_Count","expression":"","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"Having_Sum","expression":"","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"SourceRows","expression":"","type":{"kind":"INTEGER","size":10,"scale":0}}],"branches":[{"join":{"required":[0],"optional":[],"conditions":[]},"dimensions":[],"measures":[]}],"view":{"columns":[{"name":"ProductID","expression":"","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"Mean","expression":"","type":{"kind":"DECIMAL","size":38,"scale":6}},{"name":"Lowest","expression":"","type":{"kind":"DECIMAL","size":19,"scale":4}},{"name":"Latest","expression":"","type":{"kind":"DATE","size":0,"scale":0}},{"name":"Discounted","expression":"","type":{"kind":"INTEGER","size":19,"scale":0}}],"selects":[{"values":[{"op":"STORED","text":"k0","args":[],"type":{"name":"int","size":10,"scale":0},"input":-1},{"op":"CALL","text":"ROUND","args":[{"op":"ARITHMETIC","text":"/","args":[{"op":"AGGREGATE","text":"SUM","args":[{"op":"STORED","text":"m1","args":[],"type":{"name":"decimal","size":19,"scale":4},"input":-1}],"type":{"name":"decimal","size":38,"scale":4},"input":-1},{"op":"CALL","text":"NULLIF","args":[{"op":"AGGREGATE","text":"SUM","args":[{"op":"STORED","text":"m2","args":[],"type":{"name":"int","size":10,"scale":0},"input":-1}],"type":{"name":"bigint","size":10,"scale":0},"input":-1},{"op":"NUMBER","text":"0","args":[],"type":{"name":"int","size":1,"scale":0},"input":-1}],"type":{"name":"bigint","size":10,"scale":0},"input":-1}],"type":{"name":"decimal","size":38,"scale":6},"input":-1},{"op":"NUMBER","text":"2","args":[],"type":{"name":"int","size":1,"scale":0},"input":-1}],"type":{"name":"decimal","size":38,"scale":6},"input":-1},{"op":"AGGREGATE","text":"MIN","args":[{"op":"STORED","text":"k1","args":[],"type":{"name":"decimal","size":19,"scale":4},"input":-1}],"type":{"name":"decimal","size":19,"scale":4},"input":-1},{"op":"AGGREGATE","text":"MAX","args":[{"op":"STORED","text":"k2","args":[],"type":{"name":"date","size":0,"scale":0},"input":-1}],"type":{"name":"date","size":0,"scale":0},"input":-1},{"op":"AGGREGATE","text":"SUM","args":[{"op":"STORED","text":"m0","args":[],"type":{"name":"int","size":10,"scale":0},"input":-1}],"type":{"name":"bigint","size":10,"scale":0},"input":-1}],"where":null,"groupBy":[{"op":"STORED","text":"k0","args":[],"type":{"name":"int","size":10,"scale":0},"input":-1}],"having":{"op":"COMPARE","text":">","args":[{"op":"AGGREGATE","text":"SUM","args":[{"op":"STORED","text":"m3","args":[],"type":{"name":"int","size":10,"scale":0},"input":-1}],"type":{"name":"bigint","size":10,"scale":0},"input":-1},{"op":"NUMBER","text":"8","args":[],"type":{"name":"int","size":1,"scale":0},"input":-1}],"type":{"name":"condition","size":0,"scale":0},"input":-1}}]}}}', 'LIVE', '2026-12-31 12:40:41.65+00', 1, '{"totalsTable":false,"plainText":true,"lateMeasures":[],"renamed":{},"bySource":false}', NULL, NULL, NULL);
INSERT INTO tidemark.fact VALUES (9, 'sales', 'fact', 'Takings', '{"table":{"schema":"fact","name":"Takings"},"inputs":[{"source":{"schema":"shop","name":"Lines"},"where":"","joinKeys":[],"dimensions":[{"name":"productid","expression":"[productid]","type":{"kind":"INTEGER","size":10,"scale":0}}],"measures":[{"name":"total","expression":"( cast ( ( ( [quantity] ) :: numeric * [price] ) as numeric ( 19 , 4 ) ) )","type":{"kind":"DECIMAL","size":19,"scale":4}},{"name":"1","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"price","type":{"kind":"DECIMAL","size":19,"scale":4},"nullable":true,"unicode":false},{"name":"productid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"quantity","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false}]},{"source":{"schema":"shop","name":"Refunds"},"where":"","joinKeys":[],"dimensions":[{"name":"productid","expression":"[productid]","type":{"kind":"INTEGER","size":10,"scale":0}}],"measures":[{"name":"(- [amount])","expression":"( - [amount] )","type":{"kind":"DECIMAL","size":19,"scale":4}},{"name":"1","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"amount","type":{"kind":"DECIMAL","size":19,"scale":4},"nullable":true,"unicode":false},{"name":"productid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false}]}],"query":{"dimensions":[{"name":"ProductID","expression":"","type":{"kind":"INTEGER","size":10,"scale":0}}],"measures":[{"name":"Amount","expression":"","type":{"kind":"DECIMAL","size":19,"scale":4}},{"name":"SourceRows","expression":"","type":{"kind":"INTEGER","size":10,"scale":0}}],"branches":[{"join":{"required":[0],"optional":[],"conditions":[]},"dimensions":[],"measures":[]},{"join":{"required":[1],"optional":[],"conditions":[]},"dimensions":[],"measures":[]}],"view":{"columns":[{"name":"ProductID","expression":"","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"Amount","expression":"","type":{"kind":"DECIMAL","size":38,"scale":4}}],"selects":[{"values":[{"op":"STORED","text":"k0","args":[],"type":{"name":"int","size":10,"scale":0},"input":-1},{"op":"AGGREGATE","text":"SUM","args":[{"op":"STORED","text":"m0","args":[],"type":{"name":"decimal","size":19,"scale":4},"input":-1}],"type":{"name":"decimal","size":38,"scale":4},"input":-1}],"where":null,"groupBy":[{"op":"STORED","text":"k0","args":[],"type":{"name":"int","size":10,"scale":0},"input":-1}],"having":null}]}}}', 'LIVE', '2026-12-31 12:40:41.65+00', 1, '{"totalsTable":false,"plainText":true,"lateMeasures":[],"renamed":{},"bySource":false}', NULL, NULL, NULL);
INSERT INTO tidemark.fact VALUES (10, 'sales', 'fact', 'Channels', '{"table":{"schema":"fact","name":"Channels"},"inputs":[{"source":{"schema":"shop","name":"Customers"},"where":"","joinKeys":[],"dimensions":[{"name":"code","expression":"[code]","type":{"kind":"TEXT","size":10,"scale":0}},{"name":"region","expression":"[region]","type":{"kind":"TEXT","size":20,"scale":0}}],"measures":[{"name":"1","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"code","type":{"kind":"TEXT","size":10,"scale":0},"nullable":false,"unicode":false},{"name":"region","type":{"kind":"TEXT","size":20,"scale":0},"nullable":true,"unicode":false}]},{"source":{"schema":"shop","name":"Orders"},"where":"( [status] < 6 )","joinKeys":[],"dimensions":[{"name":"customer","expression":"[customer]","type":{"kind":"TEXT","size":10,"scale":0}},{"name":"channel","expression":"[channel]","type":{"kind":"TEXT","size":10,"scale":0}}],"measures":[{"name":"1","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"channel","type":{"kind":"TEXT","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"customer","type":{"kind":"TEXT","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"status","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false}]}],"query":{"dimensions":[{"name":"Region","expression":"","type":{"kind":"TEXT","size":20,"scale":0}},{"name":"Channel","expression":"","type":{"kind":"TEXT","size":10,"scale":0}}],"measures":[{"name":"SourceRows","expression":"","type":{"kind":"INTEGER","size":10,"scale":0}}],"branches":[{"join":{"required":[0],"optional":[{"required":[1],"optional":[],"conditions":[{"op":"COMPARE","text":"=","args":[{"op":"STORED","text":"k0","args":[],"type":{"name":"varchar","size":10,"scale":0},"input":0},{"op":"STORED","text":"k0","args":[],"type":{"name":"varchar","size":10,"scale":0},"input":1}],"type":{"name":"condition","size":0,"scale":0},"input":-1}]}],"conditions":[]},"dimensions":[{"op":"STORED","text":"k1","args":[],"type":{"name":"varchar","size":20,"scale":0},"input":0},{"op":"STORED","text":"k1","args":[],"type":{"name":"varchar","size":10,"scale":0},"input":1}],"measures":[{"value":{"op":"STORED","text":"m0","args":[],"type":{"name":"bigint","size":10,"scale":0},"input":0},"summedIn":0}]}],"view":{"columns":[{"name":"Region","expression":"","type":{"kind":"TEXT","size":20,"scale":0}},{"name":"Channel","expression":"","type":{"kind":"TEXT","size":10,"scale":0}}],"selects":[{"values":[{"op":"STORED","text":"k0","args":[],"type":{"name":"varchar","size":20,"scale":0},"input":-1},{"op":"STORED","text":"k1","args":[],"type":{"name":"varchar","size":10,"scale":0},"input":-1}],"where":null,"groupBy":[{"op":"STORED","text":"k0","args":[],"type":{"name":"varchar","size":20,"scale":0},"input":-1},{"op":"STORED","text":"k1","args":[],"type":{"name":"varchar","size":10,"scale":0},"input":-1}],"having":null}]}}}', 'LIVE', '2026-12-31 12:40:41.65+00', 1, '{"totalsTable":false,"plainText":true,"lateMeasures":[],"renamed":{},"bySource":false}', NULL, NULL, NULL);
INSERT INTO tidemark.fact VALUES (4, 'sales', 'fact', 'ByCategory', '{"table":{"schema":"fact","name":"ByCategory"},"inputs":[{"source":{"schema":"shop","name":"Lines"},"where":"","joinKeys":[{"name":"OrderID","expression":"[orderid]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"ProductID","expression":"[productid]","type":{"kind":"INTEGER","size":10,"scale":0}}],"dimensions":[],"measures":[{"name":"Total","expression":"( cast ( ( ( [quantity] ) :: numeric * [price] ) as numeric ( 19 , 4 ) ) )","type":{"kind":"DECIMAL","size":19,"scale":4}},{"name":"Lines","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"orderid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"price","type":{"kind":"DECIMAL","size":19,"scale":4},"nullable":true,"unicode":false},{"name":"productid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"quantity","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false}]},{"source":{"schema":"shop","name":"Orders"},"where":"[status] <> 6","joinKeys":[{"name":"OrderID","expression":"[orderid]","type":{"kind":"INTEGER","size":10,"scale":0}}],"dimensions":[{"name":"SaleDate","expression":"cast ( [orderdate] as date )","type":{"kind":"DATE","size":0,"scale":0}},{"name":"Channel","expression":"upper ( [channel] )","type":{"kind":"TEXT","size":0,"scale":0}}],"measures":[{"name":"rows","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"channel","type":{"kind":"TEXT","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"orderdate","type":{"kind":"TIMESTAMP","size":0,"scale":6},"nullable":true,"unicode":false},{"name":"orderid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":false,"unicode":false},{"name":"status","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false}]},{"source":{"schema":"shop","name":"Products"},"where":"","joinKeys":[{"name":"ID","expression":"[id]","type":{"kind":"INTEGER","size":10,"scale":0}}],"dimensions":[{"name":"Category","expression":"[category]","type":{"kind":"TEXT","size":20,"scale":0}}],"measures":[{"name":"rows","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"category","type":{"kind":"TEXT","size":20,"scale":0},"nullable":true,"unicode":false},{"name":"id","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":false,"unicode":false}]}]}', 'LIVE', '2026-12-31 12:40:41.65+00', 1, '{"totalsTable":false,"plainText":true,"lateMeasures":[],"renamed":{},"bySource":false}', '{"dimension":"SaleDate","before":"2023-01-01","name":null,"checksum":{"dimensions":["SaleDate","Channel","Category"],"measures":["Total","Lines"],"sums":["8902506842235202359824912177650175821335.3436","862281100899230185679162607578152832051"]}}', 5, NULL);
INSERT INTO tidemark.factabsence VALUES (1, 6, '2026-12-31 12:40:49.383+00', 2, '2026-12-31 12:43:07.493+00', 3);
INSERT INTO tidemark.hidden_10 VALUES (5, 1, 36.3636, 4, -1897714895, 1, 2);
INSERT INTO tidemark.hidden_10 VALUES (5, 2, 0.0000, 0, 1745704152, 1, 2);
INSERT INTO tidemark.hidden_10 VALUES (6, 3, 11.1111, 1, -1711719, 1, 2);
INSERT INTO tidemark.hidden_10 VALUES (8, 3, 0.0000, 0, 2024576726, 1, 2);
INSERT INTO tidemark.hidden_10 VALUES (3, 1, 0.0000, 0, -1622176411, 1, 2);
INSERT INTO tidemark.hidden_10 VALUES (9, 1, 34.3434, 2, -1165855554, 1, 2);
INSERT INTO tidemark.hidden_10 VALUES (7, 1, 39.3939, 3, -1879644325, 1, 2);
INSERT INTO tidemark.hidden_10 VALUES (4, 0, 27.2424, 3, -1122379933, 1, 12);
INSERT INTO tidemark.hidden_10 VALUES (3, 2, 7.0606, 1, -483386726, 1, 12);
INSERT INTO tidemark.hidden_10 VALUES (9, 2, 57.5454, 3, -62375857, 1, 12);
INSERT INTO tidemark.hidden_10 VALUES (6, 0, 26.2424, 2, -642619269, 1, 12);
INSERT INTO tidemark.hidden_10 VALUES (1, 2, 6.0404, 2, 1295761318, 1, 12);
INSERT INTO tidemark.hidden_10 VALUES (8, 0, 17.1616, 1, 2131731231, 1, 12);
INSERT INTO tidemark.hidden_10 VALUES (2, 0, 20.1616, 4, 1342377063, 1, 12);
INSERT INTO tidemark.hidden_10 VALUES (1, 1, 3.0303, 3, -1187420561, 1, 418);
INSERT INTO tidemark.hidden_10 VALUES (4, 3, 28.2828, 4, -1560776831, 1, 418);
INSERT INTO tidemark.hidden_10 VALUES (7, 2, 90.8484, 6, 1973111822, 1, 418);
INSERT INTO tidemark.hidden_11 VALUES (5, 'bob', '2023-01-15', -1176373575, 1, 2);
INSERT INTO tidemark.hidden_11 VALUES (8, 'ann', '2023-07-15', 1955192927, 1, 2);
INSERT INTO tidemark.hidden_11 VALUES (1, 'bob', '2022-05-15', 1986339187, 1, 2);
INSERT INTO tidemark.hidden_11 VALUES (4, 'ann', '2022-11-15', 1552937478, 1, 2);
INSERT INTO tidemark.hidden_11 VALUES (3, 'ann', '2022-09-15', 461027365, 1, 418);
INSERT INTO tidemark.hidden_11 VALUES (7, 'ann', '2023-05-15', 35222030, 1, 418);
INSERT INTO tidemark.hidden_12 VALUES (2, 1.2500, 887404888, 1, 2);
INSERT INTO tidemark.hidden_12 VALUES (0, 4.5000, 1563958182, 1, 2);
INSERT INTO tidemark.hidden_12 VALUES (1, 3.0000, -255988942, 1, 12);
INSERT INTO tidemark.hidden_13 VALUES ('ann', 'North', -668658166, 1, 2);
INSERT INTO tidemark.hidden_13 VALUES ('cy', NULL, -273537136, 1, 2);
INSERT INTO tidemark.hidden_13 VALUES ('bob', 'West', -1096719864, 1, 13);
INSERT INTO tidemark.hidden_17 VALUES ('ann', 'North', -668658166, 1, 2);
INSERT INTO tidemark.hidden_17 VALUES ('cy', NULL, -273537136, 1, 2);
INSERT INTO tidemark.hidden_17 VALUES ('bob', 'West', -1096719864, 1, 12);
INSERT INTO tidemark.hidden_18 VALUES ('ann', 'web', -778398006, 2, 2);
INSERT INTO tidemark.hidden_18 VALUES ('bob', 'store', 322166942, 2, 2);
INSERT INTO tidemark.hidden_18 VALUES ('ann', 'phone', 1233070866, 2, 419);
INSERT INTO tidemark.hidden_4 VALUES (3, 1, -1877251570, 0.0000, 1, 2);
INSERT INTO tidemark.hidden_4 VALUES (5, 2, 862350790, 0.0000, 1, 2);
INSERT INTO tidemark.hidden_4 VALUES (5, 1, 540450354, 36.3636, 1, 2);
INSERT INTO tidemark.hidden_4 VALUES (8, 3, 1877740521, 0.0000, 1, 2);
INSERT INTO tidemark.hidden_4 VALUES (9, 1, 1166082235, 34.3434, 1, 2);
INSERT INTO tidemark.hidden_4 VALUES (7, 1, -1284104311, 39.3939, 1, 2);
INSERT INTO tidemark.hidden_4 VALUES (6, 3, -1726278437, 11.1111, 1, 2);
INSERT INTO tidemark.hidden_4 VALUES (1, 2, 269162561, 6.0404, 1, 13);
INSERT INTO tidemark.hidden_4 VALUES (2, 0, -1457089880, 20.1616, 1, 13);
INSERT INTO tidemark.hidden_4 VALUES (3, 2, -2092197382, 7.0606, 1, 13);
INSERT INTO tidemark.hidden_4 VALUES (4, 0, 420177556, 27.2424, 1, 13);
INSERT INTO tidemark.hidden_4 VALUES (6, 0, -1974737105, 26.2424, 1, 13);
INSERT INTO tidemark.hidden_4 VALUES (8, 0, 2092759069, 17.1616, 1, 13);
INSERT INTO tidemark.hidden_4 VALUES (9, 2, 1456599887, 57.5454, 1, 13);
INSERT INTO tidemark.hidden_4 VALUES (1, 1, 56355765, 3.0303, 1, 419);
INSERT INTO tidemark.hidden_4 VALUES (4, 3, 173774176, 28.2828, 1, 419);
INSERT INTO tidemark.hidden_4 VALUES (7, 2, -1608061827, 90.8484, 1, 419);
INSERT INTO tidemark.hidden_5 VALUES (4, '2022-11-15', 'WEB', -1741398196, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (1, '2022-05-15', 'STORE', -1623952923, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (8, '2023-07-15', 'WEB', -1770955221, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (5, '2023-01-15', 'STORE', 630308649, 1, 2);
INSERT INTO tidemark.hidden_5 VALUES (7, '2023-05-15', 'PHONE', -650535445, 1, 418);
INSERT INTO tidemark.hidden_5 VALUES (3, '2022-09-15', 'PHONE', -1444410516, 1, 418);
INSERT INTO tidemark.hidden_6 VALUES (0, 'Bikes', -411934624, 1, 2);
INSERT INTO tidemark.hidden_6 VALUES (2, NULL, 1473790270, 1, 2);
INSERT INTO tidemark.hidden_6 VALUES (1, 'Parts', -1198329333, 1, 12);
INSERT INTO tidemark.hidden_7 VALUES ('cy', 'web', -1495358046, 2, 2);
INSERT INTO tidemark.hidden_7 VALUES ('ann', 'web', -778398006, 2, 2);
INSERT INTO tidemark.hidden_7 VALUES ('bob', 'store', 322166942, 2, 2);
INSERT INTO tidemark.hidden_7 VALUES ('ann', 'phone', 1233070866, 2, 418);
INSERT INTO tidemark.hidden_8 VALUES ('ann', 'North', -668658166, 1, 2);
INSERT INTO tidemark.hidden_8 VALUES ('cy', NULL, -273537136, 1, 2);
INSERT INTO tidemark.hidden_8 VALUES ('bob', 'West', -1096719864, 1, 12);
INSERT INTO tidemark.input VALUES (1, 'sales', 1, '{"keys":[{"kind":"DATE","size":0,"scale":0},{"kind":"INTEGER","size":19,"scale":0}],"measures":[{"kind":"DECIMAL","size":38,"scale":4},{"kind":"DECIMAL","size":38,"scale":4},{"kind":"INTEGER","size":19,"scale":0}],"hashed":false}');
INSERT INTO tidemark.input VALUES (2, 'sales', 2, '{"keys":[],"measures":[{"kind":"DECIMAL","size":38,"scale":4},{"kind":"DECIMAL","size":38,"scale":2}],"hashed":false}');
INSERT INTO tidemark.input VALUES (3, 'sales', 3, '{"keys":[{"kind":"INTEGER","size":19,"scale":0}],"measures":[{"kind":"DECIMAL","size":38,"scale":4}],"hashed":false}');
INSERT INTO tidemark.input VALUES (4, 'sales', 4, '{"keys":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"INTEGER","size":19,"scale":0}],"measures":[{"kind":"DECIMAL","size":38,"scale":4},{"kind":"INTEGER","size":19,"scale":0}],"hashed":true}');
INSERT INTO tidemark.input VALUES (5, 'sales', 4, '{"keys":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"DATE","size":0,"scale":0},{"kind":"TEXT","size":0,"scale":0}],"measures":[{"kind":"INTEGER","size":19,"scale":0}],"hashed":true}');
INSERT INTO tidemark.input VALUES (6, 'sales', 4, '{"keys":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"TEXT","size":450,"scale":0}],"measures":[{"kind":"INTEGER","size":19,"scale":0}],"hashed":true}');
INSERT INTO tidemark.input VALUES (7, 'sales', 5, '{"keys":[{"kind":"TEXT","size":450,"scale":0},{"kind":"TEXT","size":450,"scale":0}],"measures":[{"kind":"INTEGER","size":19,"scale":0}],"hashed":true}');
INSERT INTO tidemark.input VALUES (8, 'sales', 5, '{"keys":[{"kind":"TEXT","size":450,"scale":0},{"kind":"TEXT","size":450,"scale":0}],"measures":[{"kind":"INTEGER","size":19,"scale":0}],"hashed":true}');
INSERT INTO tidemark.input VALUES (10, 'sales', 7, '{"keys":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"INTEGER","size":19,"scale":0},{"kind":"DECIMAL","size":38,"scale":4},{"kind":"INTEGER","size":19,"scale":0}],"measures":[{"kind":"INTEGER","size":19,"scale":0}],"hashed":true}');
INSERT INTO tidemark.input VALUES (11, 'sales', 7, '{"keys":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"TEXT","size":450,"scale":0},{"kind":"DATE","size":0,"scale":0}],"measures":[{"kind":"INTEGER","size":19,"scale":0}],"hashed":true}');
INSERT INTO tidemark.input VALUES (12, 'sales', 7, '{"keys":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"DECIMAL","size":38,"scale":4}],"measures":[{"kind":"INTEGER","size":19,"scale":0}],"hashed":true}');
INSERT INTO tidemark.input VALUES (13, 'sales', 7, '{"keys":[{"kind":"TEXT","size":450,"scale":0},{"kind":"TEXT","size":450,"scale":0}],"measures":[{"kind":"INTEGER","size":19,"scale":0}],"hashed":true}');
INSERT INTO tidemark.input VALUES (14, 'sales', 8, '{"keys":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"DECIMAL","size":38,"scale":4},{"kind":"DATE","size":0,"scale":0}],"measures":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"DECIMAL","size":38,"scale":4},{"kind":"INTEGER","size":19,"scale":0},{"kind":"INTEGER","size":19,"scale":0},{"kind":"INTEGER","size":19,"scale":0}],"hashed":false}');
INSERT INTO tidemark.input VALUES (15, 'sales', 9, '{"keys":[{"kind":"INTEGER","size":19,"scale":0}],"measures":[{"kind":"DECIMAL","size":38,"scale":4},{"kind":"INTEGER","size":19,"scale":0}],"hashed":false}');
INSERT INTO tidemark.input VALUES (16, 'sales', 9, '{"keys":[{"kind":"INTEGER","size":19,"scale":0}],"measures":[{"kind":"DECIMAL","size":38,"scale":4},{"kind":"INTEGER","size":19,"scale":0}],"hashed":false}');
INSERT INTO tidemark.input VALUES (17, 'sales', 10, '{"keys":[{"kind":"TEXT","size":450,"scale":0},{"kind":"TEXT","size":450,"scale":0}],"measures":[{"kind":"INTEGER","size":19,"scale":0}],"hashed":true}');
INSERT INTO tidemark.input VALUES (18, 'sales', 10, '{"keys":[{"kind":"TEXT","size":450,"scale":0},{"kind":"TEXT","size":450,"scale":0}],"measures":[{"kind":"INTEGER","size":19,"scale":0}],"hashed":true}');
INSERT INTO tidemark.input VALUES (19, 'sales', 6, '{"keys":[{"kind":"INTEGER","size":19,"scale":0}],"measures":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"DECIMAL","size":38,"scale":4}],"hashed":false}');
INSERT INTO tidemark.pipeline VALUES ('sales', 'util.HWM', 7704737571902261459, 7704737571902261459, 378, '0X0000000001C7AAB00001', '2026-12-31T12:47:46.6 00', '2026-12-31 12:47:46.6+00', 0, 310, 7, '2026-12-31 12:47:47.160633+00');
INSERT INTO tidemark.publish VALUES ('sales', 1, 'load', NULL, NULL, NULL, '0X0000000001A974E80001', '2026-12-31 12:40:41.65+00', '2026-12-31 12:40:46.781016+00', 0, NULL, NULL, NULL);
INSERT INTO tidemark.publish VALUES ('sales', 2, 'increment', NULL, '0X0000000001AB89E80001', '2026-12-31 12:40:47.253+00', '0X0000000001AB9E680001', '2026-12-31 12:40:47.657+00', '2026-12-31 12:40:49.568561+00', 0, NULL, NULL, NULL);
INSERT INTO tidemark.publish VALUES ('sales', 3, 'load', NULL, '0X0000000001B336980001', '2026-12-31 12:43:07.493+00', '0X0000000001B336980001', '2026-12-31 12:43:07.493+00', '2026-12-31 12:43:11.394417+00', 0, NULL, NULL, NULL);
INSERT INTO tidemark.publish VALUES ('sales', 4, 'close', 'fact.Shipped, ShipDate before 2023-01-01', '0X0000000001B852E80001', '2026-12-31 12:44:17.48+00', '0X0000000001B852E80001', '2026-12-31 12:44:17.48+00', '2026-12-31 12:44:21.937012+00', 0, NULL, NULL, NULL);
INSERT INTO tidemark.publish VALUES ('sales', 5, 'close', 'fact.ByCategory, SaleDate before 2023-01-01', '0X0000000001BD48580001', '2026-12-31 12:45:32.3+00', '0X0000000001BD48580001', '2026-12-31 12:45:32.3+00', '2026-12-31 12:45:37.67927+00', 0, NULL, NULL, NULL);
INSERT INTO tidemark.publish VALUES ('sales', 6, 'close', 'fact.Margin, SaleDate before 2023-01-01', '0X0000000001C1B3580001', '2026-12-31 12:46:36.637+00', '0X0000000001C1B3580001', '2026-12-31 12:46:36.637+00', '2026-12-31 12:46:40.890471+00', 0, NULL, NULL, NULL);
INSERT INTO tidemark.publish VALUES ('sales', 7, 'increment', NULL, '0X0000000001C237F00001', '2026-12-31 12:46:42.51+00', '0X0000000001C256880001', '2026-12-31 12:46:43.7+00', '2026-12-31 12:46:46.402209+00', 0, NULL, NULL, NULL);
INSERT INTO tidemark.schemaversion VALUES (2);
INSERT INTO tidemark.upkeep VALUES ('sales', 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO tidemark.writer VALUES ('sales', '1fa7bb0b-b971-4d56-aa4a-f21b3ff69fa2', 7704737571902261459, 'the generator', 'RELEASED', '2026-12-31 12:43:01.564541+00', '2026-12-31 12:47:47.226505+00', 5, 'source idle', 'Capture is running and finds no changes.', '2026-12-31 12:47:46.600708+00', 0, NULL, NULL, NULL, NULL, 0, NULL, NULL);
INSERT INTO tidemark.writer VALUES ('sales', '3ff635c1-ae09-455c-9b9a-0757315519e0', 8219399598259705824, 'the generator', 'DISPLACED', '2026-12-31 12:40:38.026356+00', '2026-12-31 12:40:49.872292+00', 5, 'current', 'The facts are following the source.', '2026-12-31 12:40:47.663402+00', 0, NULL, NULL, NULL, NULL, 0, NULL, NULL);
INSERT INTO util.hwm VALUES ('shop_Customers', '0X0000000001C7AAB00001', 37);
INSERT INTO util.hwm VALUES ('shop_Products', '0X0000000001C7AAB00001', 37);
INSERT INTO util.hwm VALUES ('shop_Orders', '0X0000000001C7AAB00001', 37);
INSERT INTO util.hwm VALUES ('shop_Lines', '0X0000000001C7AAB00001', 37);
INSERT INTO util.hwm VALUES ('shop_Refunds', '0X0000000001C7AAB00001', 37);
SELECT pg_catalog.setval('dim.audit_auditid_seq', 7, true);
SELECT pg_catalog.setval('tidemark.archivedtable_archivedid_seq', 1, false);
SELECT pg_catalog.setval('tidemark.factabsence_absenceid_seq', 1, true);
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
ALTER TABLE ONLY tidemark.source
    ADD CONSTRAINT source_pkey PRIMARY KEY (feed);
ALTER TABLE ONLY tidemark.stage_10
    ADD CONSTRAINT stage_10_pkey PRIMARY KEY (run, increment, batch);
ALTER TABLE ONLY tidemark.stage_11
    ADD CONSTRAINT stage_11_pkey PRIMARY KEY (run, increment, batch);
ALTER TABLE ONLY tidemark.stage_12
    ADD CONSTRAINT stage_12_pkey PRIMARY KEY (run, increment, batch);
ALTER TABLE ONLY tidemark.stage_13
    ADD CONSTRAINT stage_13_pkey PRIMARY KEY (run, increment, batch);
ALTER TABLE ONLY tidemark.stage_14
    ADD CONSTRAINT stage_14_pkey PRIMARY KEY (run, increment, batch);
ALTER TABLE ONLY tidemark.stage_15
    ADD CONSTRAINT stage_15_pkey PRIMARY KEY (run, increment, batch);
ALTER TABLE ONLY tidemark.stage_16
    ADD CONSTRAINT stage_16_pkey PRIMARY KEY (run, increment, batch);
ALTER TABLE ONLY tidemark.stage_17
    ADD CONSTRAINT stage_17_pkey PRIMARY KEY (run, increment, batch);
ALTER TABLE ONLY tidemark.stage_18
    ADD CONSTRAINT stage_18_pkey PRIMARY KEY (run, increment, batch);
ALTER TABLE ONLY tidemark.stage_19
    ADD CONSTRAINT stage_19_pkey PRIMARY KEY (run, increment, batch);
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
CREATE INDEX bycategory_afterclose_auditid_idx ON fact.bycategory_afterclose USING brin (auditid);
CREATE INDEX bycategory_auditid_idx ON fact.bycategory USING brin (auditid);
CREATE INDEX byregion_auditid_idx ON fact.byregion USING brin (auditid);
CREATE INDEX channels_auditid_idx ON fact.channels USING brin (auditid);
CREATE INDEX edited_auditid_idx ON fact.edited USING brin (auditid);
CREATE INDEX edited_auditid_idx1 ON fact.edited USING btree (auditid);
CREATE INDEX grand_auditid_idx ON fact.grand USING brin (auditid);
CREATE INDEX margin_afterclose_auditid_idx ON fact.margin_afterclose USING brin (auditid);
CREATE INDEX margin_auditid_idx ON fact.margin USING brin (auditid);
CREATE INDEX prices_auditid_idx ON fact.prices USING brin (auditid);
CREATE INDEX refunded_auditid_idx ON fact.refunded USING brin (auditid);
CREATE INDEX shipped_afterclose_auditid_idx ON fact.shipped_afterclose USING brin (auditid);
CREATE INDEX shipped_auditid_idx ON fact.shipped USING brin (auditid);
CREATE INDEX takings_auditid_idx ON fact.takings USING brin (auditid);
CREATE INDEX tidemark_totals_5ed49a85 ON fact.edited_totals USING btree (productid);
CREATE INDEX hidden_10_1 ON tidemark.hidden_10 USING btree (keyhash, version);
CREATE INDEX hidden_10_2 ON tidemark.hidden_10 USING btree (version);
CREATE INDEX hidden_10_3 ON tidemark.hidden_10 USING btree (k0);
CREATE INDEX hidden_10_4 ON tidemark.hidden_10 USING btree (k1);
CREATE INDEX hidden_11_6 ON tidemark.hidden_11 USING btree (keyhash, version);
CREATE INDEX hidden_11_7 ON tidemark.hidden_11 USING btree (version);
CREATE INDEX hidden_11_8 ON tidemark.hidden_11 USING btree (k0);
CREATE INDEX hidden_11_9 ON tidemark.hidden_11 USING btree (k1);
CREATE INDEX hidden_12_11 ON tidemark.hidden_12 USING btree (keyhash, version);
CREATE INDEX hidden_12_12 ON tidemark.hidden_12 USING btree (version);
CREATE INDEX hidden_12_13 ON tidemark.hidden_12 USING btree (k0);
CREATE INDEX hidden_13_15 ON tidemark.hidden_13 USING btree (keyhash, version);
CREATE INDEX hidden_13_16 ON tidemark.hidden_13 USING btree (version);
CREATE INDEX hidden_13_17 ON tidemark.hidden_13 USING btree (k0);
CREATE INDEX hidden_17_1 ON tidemark.hidden_17 USING btree (keyhash, version);
CREATE INDEX hidden_17_2 ON tidemark.hidden_17 USING btree (version);
CREATE INDEX hidden_17_3 ON tidemark.hidden_17 USING btree (k0);
CREATE INDEX hidden_18_5 ON tidemark.hidden_18 USING btree (keyhash, version);
CREATE INDEX hidden_18_6 ON tidemark.hidden_18 USING btree (version);
CREATE INDEX hidden_18_7 ON tidemark.hidden_18 USING btree (k0);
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
CREATE INDEX publish_byturn ON tidemark.publish USING btree (pipeline, turn);
