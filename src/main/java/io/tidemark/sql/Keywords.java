package io.tidemark.sql;

import static io.tidemark.sql.SqlFunctions.words;

import java.util.Set;
import java.util.stream.Stream;

/** The words that need quotes to be names. */
final class Keywords {
  /** No expression has a column with one of these names, unless it is quoted. */
  static final Set<String> OF_EXPRESSIONS =
      words(
          """
          AND AS BETWEEN CASE ELSE END ESCAPE EXCEPT EXISTS FROM IN INTERSECT LIKE NOT NULL OR SELECT
          THEN UNION VALUES WHEN
          """);

  /** In a query, no column, table or alias has one of these either. */
  static final Set<String> OF_QUERIES =
      words(
          """
          ALL ANY ASC BY COLLATE CROSS DESC DISTINCT FETCH FOR FULL GROUP HAVING INNER IS JOIN LEFT ON
          ORDER OUTER OVER PIVOT RIGHT SOME TABLESAMPLE TOP UNPIVOT WHERE WITH
          """);

  /** These belong to a statement that is not a query. */
  static final Set<String> STATEMENTS =
      words("ALTER CREATE DECLARE DELETE DROP EXEC EXECUTE INSERT INTO SET UPDATE USE");

  /** These look like columns, but are functions without parentheses. */
  static final Set<String> CHANGING =
      words(
          "CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER SESSION_USER SYSTEM_USER USER");

  static final Set<String> BOOLEANS = words("TRUE FALSE");

  /** The parser takes these for names, but SQL Server or its clients do not. */
  private static final Set<String> OTHERS =
      words(
          """
          ADD AUTHORIZATION BACKUP BEGIN BREAK BROWSE BULK CASCADE CHECK CHECKPOINT CLOSE
          CLUSTERED COALESCE COLUMN COMMIT COMPUTE CONSTRAINT CONTAINS CONTAINSTABLE CONTINUE
          CONVERT CURRENT CURSOR DATABASE DBCC DEALLOCATE DEFAULT DENY DISK DISTRIBUTED DOUBLE
          DUMP ERRLVL EXIT EXTERNAL FILE FILLFACTOR FOREIGN FREETEXT FREETEXTTABLE FUNCTION GO
          GOTO GRANT HOLDLOCK IDENTITY IDENTITY_INSERT IDENTITYCOL IF INDEX KEY KILL LINENO LOAD
          MERGE NATIONAL NOCHECK NONCLUSTERED NULLIF OF OFF OFFSETS OPEN OPENDATASOURCE OPENQUERY
          OPENROWSET OPENXML OPTION PERCENT PLAN PRECISION PRIMARY PRINT PROC PROCEDURE PUBLIC
          RAISERROR READ READTEXT RECONFIGURE REFERENCES REPLICATION RESTORE RESTRICT RETURN
          REVERT REVOKE ROLLBACK ROWCOUNT ROWGUIDCOL RULE SAVE SCHEMA SECURITYAUDIT SETUSER
          SHUTDOWN STATISTICS TABLE TEXTSIZE TO TRAN TRANSACTION TRIGGER TRUNCATE TRY_CONVERT
          TSEQUAL UNIQUE UPDATETEXT VARYING VIEW WAITFOR WHILE WRITETEXT
          """);

  private Keywords() {}

  static boolean isReserved(String upperCaseWord) {
    return Stream.of(OF_EXPRESSIONS, OF_QUERIES, STATEMENTS, CHANGING, BOOLEANS, OTHERS)
        .anyMatch(words -> words.contains(upperCaseWord));
  }
}
