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
CREATE TABLE fact.orderlines (
    productid integer,
    salespersonid integer,
    saledate date,
    quantity bigint,
    revenue numeric(38,4),
    auditid bigint NOT NULL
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
CREATE VIEW fact.orderlines_current AS
 SELECT g.productid,
    g.salespersonid,
    g.saledate,
    g.quantity,
    g.revenue
   FROM ( SELECT a.productid,
            a.salespersonid,
            a.saledate,
            a.quantity,
            a.revenue
           FROM ( SELECT t.k0 AS productid,
                    t.k1 AS salespersonid,
                    t.k2 AS saledate,
                    t.m0 AS quantity,
                    t.m1 AS revenue
                   FROM ( SELECT s.k0,
                            s.k1,
                            s.k2,
                            sum(s.m0) AS m0,
                            sum(s.m1) AS m1
                           FROM ( SELECT f.productid AS k0,
                                    f.salespersonid AS k1,
                                    f.saledate AS k2,
                                    COALESCE((f.quantity)::numeric, (0)::numeric) AS m0,
                                    COALESCE(f.revenue, (0)::numeric) AS m1
                                   FROM fact.orderlines f
                                  WHERE (1 = 1)) s
                          GROUP BY s.k0, s.k1, s.k2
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
CREATE FUNCTION fact.orderlines_asof(timestamp with time zone) RETURNS SETOF fact.orderlines_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT k0 AS "productid", k1 AS "salespersonid", k2 AS "saledate", m0 AS "quantity", m1 AS "revenue" FROM (SELECT k0, k1, k2, SUM(m0) AS m0, SUM(m1) AS m1 FROM (SELECT "productid" AS k0, "salespersonid" AS k1, "saledate" AS k2, COALESCE(CAST("quantity" AS decimal), CAST(0 AS decimal)) AS m0, COALESCE(("revenue"), (0)) AS m1 FROM "fact"."orderlines" f WHERE f."auditid" < (SELECT COALESCE((SELECT COALESCE(p.CompactedFrom, p.AuditID) FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.CommitTime >= $1 AND (p.CommitTime > $1 OR (p.AfterItsTime = 1 AND p.AuditID > COALESCE((SELECT MAX(b.ToAuditID) FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < $1), x.LoadedAuditID))) ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY), 9223372036854775807) FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'OrderLines'))) s GROUP BY k0, k1, k2 HAVING SUM(m0) <> 0 OR SUM(m1) <> 0) t) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.OrderLines has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.OrderLines has not been loaded yet.'
  WHEN $1 < x.LoadedTime THEN CONCAT(E'fact.OrderLines has no history before its load at ', x.LoadedTime, '.') ELSE COALESCE((SELECT MIN(CONCAT(E'fact.OrderLines has no totals between ', b.FromTime, ', when the pipeline file left it out or changed it, and its next load', CASE WHEN b.ToTime IS NOT NULL THEN CONCAT(', ', b.ToTime) END, '.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < $1 AND (b.ToTime IS NULL OR $1 < b.ToTime)), CASE WHEN $1 > x.ReachedTime THEN CONCAT(E'fact.OrderLines has not reached that time. The latest with totals is ', x.ReachedTime, '. Use that time or an earlier one, or _Current.') END, (SELECT CONCAT(E'fact.OrderLines has no totals between ', p.FromTime, ' and ', p.CommitTime, CASE WHEN p.Kind = 'resync' THEN ': a resync corrected that span'
  WHEN p.CompactedFrom IS NULL THEN ': that span was published in one step' ELSE ': compaction has merged that span' END,
  ', as audit id ', p.AuditID, '. Use one of those times', CASE WHEN p.Kind = 'resync' THEN '.' ELSE ', or the source''s midnight.' END)
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.AuditID = (SELECT p.AuditID FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.CommitTime >= $1 AND (p.CommitTime > $1 OR (p.AfterItsTime = 1 AND p.AuditID > COALESCE((SELECT MAX(b.ToAuditID) FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromTime < $1), x.LoadedAuditID))) ORDER BY p.CommitTime, p.AuditID OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY)
  AND (p.UnknownFrom <= $1 OR (p.Kind = 'resync' AND p.FromTime < $1 AND EXISTS (SELECT 1 FROM "fact"."orderlines" f WHERE f."auditid" = p.AuditID))))) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'OrderLines')))) IS NULL$_$;
CREATE FUNCTION fact.orderlines_asofaudit(bigint) RETURNS SETOF fact.orderlines_current
    LANGUAGE sql STABLE
    AS $_$SELECT * FROM (SELECT k0 AS "productid", k1 AS "salespersonid", k2 AS "saledate", m0 AS "quantity", m1 AS "revenue" FROM (SELECT k0, k1, k2, SUM(m0) AS m0, SUM(m1) AS m1 FROM (SELECT "productid" AS k0, "salespersonid" AS k1, "saledate" AS k2, COALESCE(CAST("quantity" AS decimal), CAST(0 AS decimal)) AS m0, COALESCE(("revenue"), (0)) AS m1 FROM "fact"."orderlines" f WHERE f."auditid" <= $1) s GROUP BY k0, k1, k2 HAVING SUM(m0) <> 0 OR SUM(m1) <> 0) t) a
WHERE (SELECT tidemark.Refuse((SELECT CASE WHEN $1 IS NULL THEN E'fact.OrderLines has no totals as of NULL.' WHEN x.LoadedTime IS NULL THEN E'fact.OrderLines has not been loaded yet.'
  WHEN $1 < x.LoadedAuditID AND NOT EXISTS (SELECT 1 FROM "fact"."orderlines" f WHERE f."auditid" <= $1) THEN CONCAT(E'fact.OrderLines has no history before its load, audit id ', x.LoadedAuditID, '.') ELSE COALESCE((SELECT MIN(CONCAT(E'fact.OrderLines has no totals between ', b.FromAuditID, ', when the pipeline file left it out or changed it, and its next load', CASE WHEN b.ToAuditID IS NOT NULL THEN CONCAT(', ', b.ToAuditID) END, '.'))
FROM tidemark.FactAbsence b WHERE b.FactID = x.FactID AND b.FromAuditID < $1 AND (b.ToAuditID IS NULL OR $1 < b.ToAuditID)), (SELECT CONCAT(E'fact.OrderLines has no totals as of audit id ', $1, ', which compaction has removed. The next is ', p.AuditID, '.')
FROM tidemark.Publish p WHERE p.Pipeline = x.Pipeline AND p.CompactedFrom <= $1 AND p.AuditID =
  (SELECT MIN(n.AuditID) FROM tidemark.Publish n WHERE n.Pipeline = x.Pipeline AND n.AuditID > $1))) END
FROM tidemark.Fact x WHERE LOWER(x.TableSchema) = LOWER(E'fact') AND LOWER(x.TableName) = LOWER(E'OrderLines')))) IS NULL$_$;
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
CREATE TABLE tidemark.hidden_2 (
    k0 bigint,
    k1 bigint,
    keyhash bigint,
    m0 bigint,
    m1 bigint,
    m2 numeric(38,4),
    version bigint NOT NULL
);
CREATE TABLE tidemark.hidden_3 (
    k0 bigint,
    k1 bigint,
    k2 date,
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
    k0 character varying[],
    k1 character varying[],
    k2 bigint[],
    k3 timestamp with time zone[],
    k4 character varying[],
    k5 character varying[],
    k6 text[],
    k7 text[],
    k8 text[],
    k9 text[],
    k10 text[],
    k11 text[],
    k12 text[],
    k13 integer[],
    m0 bigint[]
);
ALTER TABLE ONLY tidemark.stage_1 ALTER COLUMN k0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_1 ALTER COLUMN k1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_1 ALTER COLUMN k2 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_1 ALTER COLUMN k3 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_1 ALTER COLUMN k4 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_1 ALTER COLUMN k5 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_1 ALTER COLUMN k6 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_1 ALTER COLUMN k7 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_1 ALTER COLUMN k8 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_1 ALTER COLUMN k9 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_1 ALTER COLUMN k10 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_1 ALTER COLUMN k11 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_1 ALTER COLUMN k12 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_1 ALTER COLUMN k13 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_1 ALTER COLUMN m0 SET STORAGE EXTERNAL;
CREATE TABLE tidemark.stage_2 (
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
ALTER TABLE ONLY tidemark.stage_2 ALTER COLUMN k0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_2 ALTER COLUMN k1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_2 ALTER COLUMN keyhash SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_2 ALTER COLUMN m0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_2 ALTER COLUMN m1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_2 ALTER COLUMN m2 SET STORAGE EXTERNAL;
CREATE TABLE tidemark.stage_3 (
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
ALTER TABLE ONLY tidemark.stage_3 ALTER COLUMN k0 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_3 ALTER COLUMN k1 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_3 ALTER COLUMN k2 SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_3 ALTER COLUMN keyhash SET STORAGE EXTERNAL;
ALTER TABLE ONLY tidemark.stage_3 ALTER COLUMN m0 SET STORAGE EXTERNAL;
CREATE TABLE tidemark.turn (
    pipeline character varying(300) NOT NULL,
    lastturn bigint DEFAULT 0 NOT NULL
);
CREATE TABLE util.hwm (
    captureinstance character varying(300) NOT NULL,
    maxlsn character varying(42) NOT NULL,
    numrecords bigint NOT NULL
);
INSERT INTO dim.audit VALUES (1, '2027-01-02 04:19:53.974447+00', 3);
INSERT INTO dim.audit VALUES (2, '2027-01-02 04:19:54.188469+00', 4);
INSERT INTO fact.orderlines VALUES (101, 12, '2024-03-02', 3, 30.0003, 1);
INSERT INTO fact.orderlines VALUES (101, 11, '2024-03-01', 2, 199.9800, 1);
INSERT INTO fact.orderlines VALUES (102, 11, '2024-03-01', 1, 5.0000, 1);
INSERT INTO fact.orderlines VALUES (101, 11, '2024-03-01', -2, -199.9800, 2);
INSERT INTO fact.orderlines VALUES (101, NULL, '2024-03-01', 2, 179.9800, 2);
INSERT INTO fact.orderlines VALUES (102, 11, '2024-03-01', -1, -5.0000, 2);
INSERT INTO fact.orderlines VALUES (102, NULL, '2024-03-01', 1, 5.0000, 2);
INSERT INTO tidemark.archivedtable VALUES (1, 'sales', 'sales', 'Orders', NULL, NULL);
INSERT INTO tidemark.archivedtable VALUES (2, 'sales', 'sales', 'Lines', NULL, NULL);
INSERT INTO tidemark.capture VALUES ('sales', 'sales', 'Lines', 17994, 'sales_Lines', 18063, '2027-01-02T04:19:52.763');
INSERT INTO tidemark.capture VALUES ('sales', 'sales', 'Orders', 17989, 'sales_Orders', 18052, '2027-01-02T04:19:52.743');
INSERT INTO tidemark.changearchive VALUES ('sales', 1, '0X0000000001B1EA400001', 'sales.Orders', 3, '2027-01-02 04:19:52.77+00', 'insert', '{"orderid":3}', NULL, '{"orderid":3,"salespersonid":13,"orderdate":"2024-03-03T12:00:00","status":6}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO tidemark.changearchive VALUES ('sales', 1, '0X0000000001B1EA400001', 'sales.Lines', 5, '2027-01-02 04:19:52.77+00', 'insert', '{"lineid":5}', NULL, '{"lineid":5,"orderid":4,"productid":104,"quantity":5,"revenue":50.0000}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO tidemark.changearchive VALUES ('sales', 1, '0X0000000001B1EA400001', 'sales.Orders', 1, '2027-01-02 04:19:52.77+00', 'insert', '{"orderid":1}', NULL, '{"orderid":1,"salespersonid":11,"orderdate":"2024-03-01T10:00:00","status":1}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO tidemark.changearchive VALUES ('sales', 1, '0X0000000001B1EA400001', 'sales.Orders', 2, '2027-01-02 04:19:52.77+00', 'insert', '{"orderid":2}', NULL, '{"orderid":2,"salespersonid":12,"orderdate":"2024-03-02T11:00:00","status":1}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO tidemark.changearchive VALUES ('sales', 1, '0X0000000001B1EA400001', 'sales.Lines', 3, '2027-01-02 04:19:52.77+00', 'insert', '{"lineid":3}', NULL, '{"lineid":3,"orderid":2,"productid":101,"quantity":3,"revenue":30.0003}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO tidemark.changearchive VALUES ('sales', 1, '0X0000000001B1EA400001', 'sales.Lines', 2, '2027-01-02 04:19:52.77+00', 'insert', '{"lineid":2}', NULL, '{"lineid":2,"orderid":1,"productid":102,"quantity":1,"revenue":5.0000}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO tidemark.changearchive VALUES ('sales', 1, '0X0000000001B1EA400001', 'sales.Lines', 1, '2027-01-02 04:19:52.77+00', 'insert', '{"lineid":1}', NULL, '{"lineid":1,"orderid":1,"productid":101,"quantity":2,"revenue":199.9800}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO tidemark.changearchive VALUES ('sales', 1, '0X0000000001B1EA400001', 'sales.Lines', 4, '2027-01-02 04:19:52.77+00', 'insert', '{"lineid":4}', NULL, '{"lineid":4,"orderid":3,"productid":103,"quantity":4,"revenue":40.0000}', NULL, NULL, NULL, NULL, NULL);
INSERT INTO tidemark.changearchive VALUES ('sales', 1, '0X0000000001BBBCA00001', 'sales.Lines', 1, '2027-01-02 04:19:54.1+00', 'update', '{"lineid":1}', '{"lineid":1,"orderid":1,"productid":101,"quantity":2,"revenue":199.9800}', '{"lineid":1,"orderid":1,"productid":101,"quantity":2,"revenue":179.9800}', '["revenue"]', NULL, NULL, NULL, NULL);
INSERT INTO tidemark.changearchive VALUES ('sales', 1, '0X0000000001BBBCA00001', 'sales.Orders', 1, '2027-01-02 04:19:54.1+00', 'update', '{"orderid":1}', '{"orderid":1,"salespersonid":11,"orderdate":"2024-03-01T10:00:00","status":1}', '{"orderid":1,"salespersonid":null,"orderdate":"2024-03-01T10:00:00","status":1}', '["salespersonid"]', NULL, NULL, NULL, NULL);
INSERT INTO tidemark.fact VALUES (1, 'sales', 'fact', 'OrderLines', '{"version":3,"fact":{"table":{"schema":"fact","name":"OrderLines"},"identity":{"text":"SELECT t1.ProductID, t2.SalesPersonID, CAST(t2.OrderDate AS date) AS SaleDate, COALESCE(SUM(t1.Quantity), 0) AS Quantity, COALESCE(SUM(t1.Revenue), 0) AS Revenue FROM sales.Lines AS t1 JOIN sales.Orders AS t2 ON t1.OrderID = t2.OrderID AND t2.Status <> 6 GROUP BY t1.ProductID, t2.SalesPersonID, CAST(t2.OrderDate AS date) HAVING SUM(t1.Quantity) <> 0 OR SUM(t1.Revenue) <> 0","columns":{"sales.lines.orderid":{"type":"int","nullable":true,"collation":null,"formula":null},"sales.lines.productid":{"type":"int","nullable":true,"collation":null,"formula":null},"sales.lines.quantity":{"type":"int","nullable":true,"collation":null,"formula":null},"sales.lines.revenue":{"type":"decimal(19,4)","nullable":true,"collation":null,"formula":null},"sales.orders.orderdate":{"type":"datetime2(6)","nullable":true,"collation":null,"formula":null},"sales.orders.orderid":{"type":"int","nullable":false,"collation":null,"formula":null},"sales.orders.salespersonid":{"type":"int","nullable":true,"collation":null,"formula":null},"sales.orders.status":{"type":"int","nullable":true,"collation":null,"formula":null}},"outdated":false},"revision":2,"inputs":[{"source":{"schema":"sales","name":"Lines"},"where":"","keys":[{"name":"orderid","expression":"[orderid]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"ProductID","expression":"[productid]","type":{"kind":"INTEGER","size":10,"scale":0}}],"measures":[{"name":"1","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"Quantity","expression":"[quantity]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"Revenue","expression":"[revenue]","type":{"kind":"DECIMAL","size":19,"scale":4}}],"columns":[{"name":"orderid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"productid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"quantity","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"revenue","type":{"kind":"DECIMAL","size":19,"scale":4},"nullable":true,"unicode":false}]},{"source":{"schema":"sales","name":"Orders"},"where":"([status] <> 6)","keys":[{"name":"orderid","expression":"[orderid]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"SalesPersonID","expression":"[salespersonid]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"SaleDate","expression":"CAST([orderdate] AS date)","type":{"kind":"DATE","size":0,"scale":0}}],"measures":[{"name":"1","expression":"1","type":{"kind":"INTEGER","size":10,"scale":0}}],"columns":[{"name":"orderdate","type":{"kind":"TIMESTAMP","size":0,"scale":6},"nullable":true,"unicode":false},{"name":"orderid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":false,"unicode":false},{"name":"salespersonid","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false},{"name":"status","type":{"kind":"INTEGER","size":10,"scale":0},"nullable":true,"unicode":false}]}],"plan":{"dimensions":[{"name":"ProductID","expression":"[productid]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"SalesPersonID","expression":"[salespersonid]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"SaleDate","expression":"CAST([orderdate] AS date)","type":{"kind":"DATE","size":0,"scale":0}}],"measures":[{"name":"Quantity","expression":"[quantity]","type":{"kind":"INTEGER","size":10,"scale":0}},{"name":"Revenue","expression":"[revenue]","type":{"kind":"DECIMAL","size":19,"scale":4}}],"branches":[{"join":{"required":[0,1],"optional":[],"conditions":[{"op":"COMPARE","text":"=","args":[{"op":"STORED","text":"k0","args":[],"type":{"name":"int","size":10,"scale":0},"input":0},{"op":"STORED","text":"k0","args":[],"type":{"name":"int","size":10,"scale":0},"input":1}],"type":{"name":"condition","size":0,"scale":0},"input":-1}]},"dimensions":[{"op":"STORED","text":"k1","args":[],"type":{"name":"int","size":10,"scale":0},"input":0},{"op":"STORED","text":"k1","args":[],"type":{"name":"int","size":10,"scale":0},"input":1},{"op":"STORED","text":"k2","args":[],"type":{"name":"date","size":0,"scale":0},"input":1}],"measures":[{"value":{"op":"STORED","text":"m1","args":[],"type":{"name":"bigint","size":10,"scale":0},"input":0},"summedIn":0},{"value":{"op":"STORED","text":"m2","args":[],"type":{"name":"decimal","size":38,"scale":4},"input":0},"summedIn":0}]}],"finish":null}}}', 'LIVE', '2027-01-02 04:19:53.42+00', 1, '{"totalsTable":false,"plainText":true,"lateMeasures":[],"renamed":{},"bySource":false,"version":1,"currentVersions":[],"guardsLoad":true}', NULL, NULL, NULL, '{"columns":["productid","salespersonid","saledate","quantity","revenue"],"digest":"f1965565-479b-3203-b40f-152d1cc9ffed"}', '2027-01-02 04:19:54.107+00', '0X0000000001BBBD100001', NULL, NULL, NULL);
INSERT INTO tidemark.hidden_2 VALUES (3, 103, -679731580, 1, 4, 40.0000, 2);
INSERT INTO tidemark.hidden_2 VALUES (2, 101, -49211946, 1, 3, 30.0003, 2);
INSERT INTO tidemark.hidden_2 VALUES (1, 102, -1235805124, 1, 1, 5.0000, 2);
INSERT INTO tidemark.hidden_2 VALUES (4, 104, -233525959, 1, 5, 50.0000, 2);
INSERT INTO tidemark.hidden_2 VALUES (1, 101, -1526206520, 1, 2, 179.9800, 7);
INSERT INTO tidemark.hidden_3 VALUES (2, 12, '2024-03-02', 2108358399, 1, 2);
INSERT INTO tidemark.hidden_3 VALUES (1, NULL, '2024-03-01', -823269774, 1, 6);
INSERT INTO tidemark.input VALUES (1, 'sales', NULL, '{"keys":[{"kind":"TEXT","size":300,"scale":0},{"kind":"TEXT","size":300,"scale":0},{"kind":"INTEGER","size":19,"scale":0},{"kind":"INSTANT","size":0,"scale":7},{"kind":"TEXT","size":300,"scale":0},{"kind":"TEXT","size":300,"scale":0},{"kind":"TEXT","size":0,"scale":0},{"kind":"TEXT","size":0,"scale":0},{"kind":"TEXT","size":0,"scale":0},{"kind":"TEXT","size":0,"scale":0},{"kind":"TEXT","size":0,"scale":0},{"kind":"TEXT","size":0,"scale":0},{"kind":"TEXT","size":0,"scale":0},{"kind":"INTEGER","size":10,"scale":0}],"measures":[{"kind":"INTEGER","size":19,"scale":0}],"hashed":false}', NULL, NULL);
INSERT INTO tidemark.input VALUES (2, 'sales', 1, '{"keys":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"INTEGER","size":19,"scale":0}],"measures":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"INTEGER","size":19,"scale":0},{"kind":"DECIMAL","size":38,"scale":4}],"hashed":true}', NULL, NULL);
INSERT INTO tidemark.input VALUES (3, 'sales', 1, '{"keys":[{"kind":"INTEGER","size":19,"scale":0},{"kind":"INTEGER","size":19,"scale":0},{"kind":"DATE","size":0,"scale":0}],"measures":[{"kind":"INTEGER","size":19,"scale":0}],"hashed":true}', NULL, NULL);
INSERT INTO tidemark.pipeline VALUES ('sales', 'util.HWM', 873964254782564212, 873964254782564212, 6, '0X0000000001BBBD100001', '2027-01-02T04:19:54.107 00', '2027-01-02 04:19:54.107+00', 0, 3, 2, '2027-01-02 04:19:54.197208+00');
INSERT INTO tidemark.publish VALUES ('sales', 1, 'load', NULL, NULL, NULL, '0X0000000001BB44280001', '2027-01-02 04:19:53.42+00', '2027-01-02 04:19:54.01414+00', 0, NULL, NULL, NULL, NULL, 0);
INSERT INTO tidemark.publish VALUES ('sales', 2, 'increment', NULL, '0X0000000001BB48180001', '2027-01-02 04:19:53.84+00', '0X0000000001BBBD100001', '2027-01-02 04:19:54.107+00', '2027-01-02 04:19:54.196375+00', 0, NULL, NULL, NULL, NULL, 0);
INSERT INTO tidemark.schemaversion VALUES (3);
INSERT INTO tidemark.stage_1 VALUES (873964254782564212, 7, 5944948567526785924, 1, '{sales.Lines}', '{0X0000000001BBE4680001}', '{2}', '{"2027-01-02 04:19:54.25+00"}', '{delete}', '{NULL}', '{"{\"lineid\":2}"}', '{"{\"lineid\":2,\"orderid\":1,\"productid\":102,\"quantity\":1,\"revenue\":5.0000}"}', '{NULL}', '{NULL}', '{NULL}', '{NULL}', '{NULL}', '{0}', '{1}');
INSERT INTO tidemark.stage_1 VALUES (873964254782564212, 7, 318116653814245508, 2, '{sales.Lines,sales.Orders}', '{0X0000000001BBE4680001,0X0000000001BBE4680001}', '{1,1}', '{"2027-01-02 04:19:54.25+00","2027-01-02 04:19:54.25+00"}', '{insert,update}', '{NULL,NULL}', '{"{\"lineid\":6}","{\"orderid\":2}"}', '{NULL,"{\"orderid\":2,\"salespersonid\":12,\"orderdate\":\"2024-03-02T11:00:00\",\"status\":1}"}', '{"{\"lineid\":6,\"orderid\":2,\"productid\":102,\"quantity\":6,\"revenue\":60.0000}","{\"orderid\":2,\"salespersonid\":22,\"orderdate\":\"2024-03-02T11:00:00\",\"status\":1}"}', '{NULL,"[\"salespersonid\"]"}', '{NULL,NULL}', '{NULL,NULL}', '{NULL,NULL}', '{0,0}', '{1,1}');
INSERT INTO tidemark.stage_2 VALUES (873964254782564212, 7, 3294337318598021877, 1, '{2}', '{102}', '{-297671134}', '{1}', '{6}', '{60.0000}');
INSERT INTO tidemark.stage_2 VALUES (873964254782564212, 7, 8082701824819592453, 1, '{1}', '{102}', '{-1235805124}', '{-1}', '{-1}', '{-5.0000}');
INSERT INTO tidemark.stage_3 VALUES (873964254782564212, 7, 424127947231744335, 2, '{2,2}', '{12,22}', '{2024-03-02,2024-03-02}', '{2108358399,103577117}', '{-1,1}');
INSERT INTO tidemark.upkeep VALUES ('sales', 0, NULL, '2027-01-02 04:19:53.389516+00', 0, NULL, NULL);
INSERT INTO tidemark.writer VALUES ('sales', '1c820e9b-3fc4-4b0e-8f82-ab2f4cf8af39', 873964254782564212, 'the generator', 'RELEASED', '2027-01-02 04:19:53.380489+00', '2027-01-02 04:19:53.380489+00', 20, 'unknown', NULL, NULL, 0, NULL, NULL, NULL, NULL, 0, NULL, NULL);
INSERT INTO util.hwm VALUES ('sales_Orders', '0X0000000001BBBD100001', 4);
INSERT INTO util.hwm VALUES ('sales_Lines', '0X0000000001BBBD100001', 4);
SELECT pg_catalog.setval('dim.audit_auditid_seq', 2, true);
SELECT pg_catalog.setval('tidemark.archivedtable_archivedid_seq', 2, true);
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
ALTER TABLE ONLY tidemark.turn
    ADD CONSTRAINT turn_pkey PRIMARY KEY (pipeline);
ALTER TABLE ONLY tidemark.upkeep
    ADD CONSTRAINT upkeep_pkey PRIMARY KEY (pipeline);
ALTER TABLE ONLY tidemark.writer
    ADD CONSTRAINT writer_pkey PRIMARY KEY (pipeline, writerid);
ALTER TABLE ONLY util.hwm
    ADD CONSTRAINT hwm_pkey PRIMARY KEY (captureinstance);
CREATE INDEX orderlines_auditid_idx ON fact.orderlines USING brin (auditid);
CREATE INDEX hidden_2_1 ON tidemark.hidden_2 USING btree (keyhash, version);
CREATE INDEX hidden_2_2 ON tidemark.hidden_2 USING btree (version);
CREATE INDEX hidden_2_3 ON tidemark.hidden_2 USING btree (k0);
CREATE INDEX hidden_3_1 ON tidemark.hidden_3 USING btree (keyhash, version);
CREATE INDEX hidden_3_2 ON tidemark.hidden_3 USING btree (version);
CREATE INDEX hidden_3_3 ON tidemark.hidden_3 USING btree (k0);
CREATE INDEX publish_bycommittime ON tidemark.publish USING btree (pipeline, committime, auditid);
CREATE INDEX publish_byturn ON tidemark.publish USING btree (pipeline, turn);
