package io.tidemark.draft;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidemark.model.Printable;
import io.tidemark.model.TableName;
import io.tidemark.sql.Names;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Writes names and values so that SQL and YAML read them as text, and quotes only if need be. */
final class Spelling {
  /** T-SQL's reserved words. The file's query should also run in a client. */
  private static final Set<String> RESERVED =
      Set.copyOf(
          List.of(
              """
              ADD ALL ALTER AND ANY AS ASC AUTHORIZATION BACKUP BEGIN BETWEEN BREAK BROWSE BULK BY
              CASCADE CASE CHECK CHECKPOINT CLOSE CLUSTERED COALESCE COLLATE COLUMN COMMIT COMPUTE
              CONSTRAINT CONTAINS CONTAINSTABLE CONTINUE CONVERT CREATE CROSS CURRENT CURRENT_DATE
              CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER CURSOR DATABASE DBCC DEALLOCATE DECLARE
              DEFAULT DELETE DENY DESC DISK DISTINCT DISTRIBUTED DOUBLE DROP DUMP ELSE END ERRLVL
              ESCAPE EXCEPT EXEC EXECUTE EXISTS EXIT EXTERNAL FETCH FILE FILLFACTOR FOR FOREIGN
              FREETEXT FREETEXTTABLE FROM FULL FUNCTION GO GOTO GRANT GROUP HAVING HOLDLOCK IDENTITY
              IDENTITY_INSERT IDENTITYCOL IF IN INDEX INNER INSERT INTERSECT INTO IS JOIN KEY KILL
              LEFT LIKE LINENO LOAD MERGE NATIONAL NOCHECK NONCLUSTERED NOT NULL NULLIF OF OFF
              OFFSETS ON OPEN OPENDATASOURCE OPENQUERY OPENROWSET OPENXML OPTION OR ORDER OUTER OVER
              PERCENT PIVOT PLAN PRECISION PRIMARY PRINT PROC PROCEDURE PUBLIC RAISERROR READ
              READTEXT RECONFIGURE REFERENCES REPLICATION RESTORE RESTRICT RETURN REVERT REVOKE
              RIGHT ROLLBACK ROWCOUNT ROWGUIDCOL RULE SAVE SCHEMA SECURITYAUDIT SELECT SESSION_USER
              SET SETUSER SHUTDOWN SOME STATISTICS SYSTEM_USER TABLE TABLESAMPLE TEXTSIZE THEN TO
              TOP TRAN TRANSACTION TRIGGER TRUNCATE TRY_CONVERT TSEQUAL UNION UNIQUE UNPIVOT UPDATE
              UPDATETEXT USE USER VALUES VARYING VIEW WAITFOR WHEN WHERE WHILE WITH WRITETEXT\
              """
                  .split("\\s", -1)));

  /** What YAML refuses or takes for a line break. A block of text has no escapes. */
  private static final Pattern UNWRITABLE =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\p{Cs}\\x{FFFE}\\x{FFFF}]");

  private static final Pattern PLAIN_VALUE =
      Pattern.compile("(?!(?i:null)$)[A-Za-z/][\\w.:/;=?&-]*+(?<!:)");

  private Spelling() {}

  static boolean isWritable(String name) {
    return !name.isBlank() && !UNWRITABLE.matcher(name).find();
  }

  static boolean isWritable(TableName table) {
    return isWritable(table.schema()) && isWritable(table.name());
  }

  static String name(String name) {
    boolean bare =
        name.matches("[A-Za-z_]\\w*") && !RESERVED.contains(name.toUpperCase(Locale.ROOT));
    return bare ? name : Names.bracket(name);
  }

  static String table(TableName table) {
    return name(table.schema()) + "." + name(table.name());
  }

  /** A line of SQL that does nothing, whatever the text has. */
  static String comment(String text) {
    return "-- " + escaped(text);
  }

  static String yaml(String value) {
    return PLAIN_VALUE.matcher(value).matches()
        ? value
        : '"' + escaped(value.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
  }

  /** The start of a name that has at most so many bytes of UTF-8. */
  static String shortened(String name, int bytes) {
    String start = name;
    while (start.getBytes(UTF_8).length > bytes) {
      start = start.substring(0, start.offsetByCodePoints(start.length(), -1));
    }
    return start.strip();
  }

  private static String escaped(String text) {
    return UNWRITABLE
        .matcher(Printable.of(text))
        .replaceAll(found -> "\\\\u%04X".formatted((int) found.group().charAt(0)));
  }
}
